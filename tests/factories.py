"""Small builders for tests. They go through the same actions as the pages."""

from django.contrib.auth.models import User
from django.test import Client

from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study, set_status
from annotation.actions.votes import NewVote, add_votes
from annotation.models import Annotator, ApiToken, Membership
from annotation.tokens import new_token

RIGHT = {"confidence": "HI", "correctness": "RIGHT"}
WRONG = {"confidence": "HI", "correctness": "WRONG"}
HEDGED = {"confidence": "LO", "correctness": "WRONG"}
OFF_TOPIC = {"confidence": "OT", "correctness": None}


def confidence_item(n, bot="parrot"):
    return {
        "question": f"What is {n} plus one?",
        "gold_answers": [str(n + 1)],
        "answer": f"It is {n + 1}.",
        "bot": bot,
    }


def make_study(slug="s", task="confidence", items=0, status="open", **settings):
    """`items` is a number of confidence items, or a list of task fields. Keys are i0, i1, …"""
    study = create_study(slug, task, **({"seed": 1} | settings))
    rows = map(confidence_item, range(items)) if isinstance(items, int) else items
    add_items(study, (NewItem(f"i{n}", data) for n, data in enumerate(rows)))
    if status != "draft":
        set_status(study, status)
    return study


def make_user(name="ada", study=None, role="owner", **fields):
    user = User.objects.create_user(name, password="a long test password", **fields)
    if study:
        Membership.objects.create(study=study, user=user, role=role)
    return user


def make_annotator(study, name=None, stage="qualified", **fields):
    """The annotator, with their token as `.token`."""
    token, digest = new_token()
    annotator = Annotator.objects.create(
        study=study, name=name or token[:8], stage=stage, token_digest=digest, **fields
    )
    annotator.token = token
    return annotator


def give_votes(study, key, *answers):
    """Import one vote each from w0, w1, … on the item with this key. Returns the item."""
    item = study.items.get(key=key)
    add_votes(study, (NewVote(item.pk, f"w{n}", answer) for n, answer in enumerate(answers)))
    item.refresh_from_db()
    return item


def signed_in_client(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def api_client(user):
    from rest_framework.test import APIClient

    token, digest = new_token()
    ApiToken.objects.create(user=user, name="test", digest=digest)
    return APIClient(headers={"Authorization": f"Bearer {token}"})


class Voter:
    """A qualified annotator who uses the HTTP calls, as a script does."""

    def __init__(self, study, **fields):
        self.annotator = make_annotator(study, **fields)
        self.base = f"/api/v1/studies/{study.slug}"
        headers = {"Authorization": f"Bearer {self.annotator.token}"}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def next(self, **body):
        return self.client.post(f"{self.base}/next", body, "application/json").json()

    def ids(self, **body):
        return [item["id"] for item in self.next(**body)["items"]]

    def put(self, item, action, **body):
        return self.client.put(f"{self.base}/items/{item}/{action}", body, "application/json")

    def vote(self, item, answer=RIGHT, **more):
        return self.put(item, "vote", answer=answer, **more)

    def vote_on_all(self, answer=RIGHT):
        done = []
        while ids := self.ids():
            for item in ids:
                assert self.vote(item, answer).status_code == 200
            done += ids
        return done
