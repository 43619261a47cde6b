"""A site on which every form shows somewhere: release 0.1's stored one, and more on top."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse

from annotation.actions.annotators import add_annotators
from annotation.actions.items import NewItem, add_items
from annotation.crowd.quality.checks import check_from_item
from annotation.crowd.shared_links.actions import link_of, set_entrance
from annotation.models import Membership, Study
from annotation.tasks.registry import get_task
from annotation.team.accounts import reset_path
from annotation.team.members import invite
from annotation.transfer import uploads
from annotation.transfer.actions import import_file
from jobs.runner import run_queued
from models_app.bots.site.actions import add_bot
from models_app.models import Endpoint
from reports import stored
from sayso.backup.reading import restore
from tests import factories as make
from tests import toy_world
from tests.annotation.crowd.people import Participant, publish
from tests.sayso.make_stored_backup import FOLDER, send

SPARE = "f" * 24
"""The id of a study on Prolific that nobody follows yet."""


def fill_site(prolific, server, monkeypatch):
    """Returns visitors: each a client, and the addresses at which it starts."""
    restore(FOLDER / "0.1.zip")
    for n, endpoint in enumerate(Endpoint.objects.order_by("pk")):
        endpoint.base_url = server.url + "/other" * n
        endpoint.save()
    admin = User.objects.get(username="admin")
    api = make.api_client(admin)
    Study.objects.filter(slug__in=("s", "generated")).delete()  # The mock knows nothing of "s".
    study = _crowd(prolific, api)
    _other_tasks(api)
    _training(api)

    with uploads.at_once(ContentFile(b"question,gold,response\nLate?,Yes,No.\n")) as late:
        import_file(study, late)
    member = make.make_user("member", study, "annotator")
    Membership.objects.create(study=study, user=admin, role="owner")
    untested = make.make_study("untested", items=2, onboarding=[], phase="pilot")
    entrance = set_entrance(study, "open", admin, cap=5)
    strangers = [
        "/sign-in/",
        link_of(entrance, ""),
        invite(study, "researcher", "For Cy", admin),
        reset_path(User.objects.get(username="ada"), admin),
    ]
    undecided = reverse("compare", args=["rubric"])
    assert "more question" in make.signed_in_client(admin).get(undecided).text
    # Reports now come from jobs, as a large study's do. This one is out of date with the next vote.
    monkeypatch.setattr(stored, "LARGE", 0)
    monkeypatch.setattr(stored, "REST", timedelta(days=1))
    for reported in (study, untested):
        stored.current(reported)
    run_queued()
    done = make.Voter(untested)
    done.vote_on_all()
    done.client.post("/api/v1/studies/untested/finish", {}, "application/json")
    links = [f"/join/{done.annotator.token}"]
    for where, stage in ((study, "new"), (study, "consented"), (untested, "consented")):
        links.append(f"/join/{make.make_annotator(where, stage=stage).token}")
    links.append(add_annotators(study, 1, qualified=True)[0].path)
    leaving = make.Voter(untested)
    leaving.vote_on_all()
    # The first pages of these kinds that links lead to would refuse, or not go as far.
    willing = [
        undecided,
        reverse("import", args=["s"]),
        reverse("grading", args=["rubric"]),
        reverse("endpoint", args=[Endpoint.objects.create(base_url=f"{server.url}/idle").pk]),
        reverse("archive", args=["compare"]),
        "/studies/topic/design/task/topic/?id=vehicle",
    ]
    finishing = [f"/join/{leaving.annotator.token}", reverse("annotate-finish", args=["untested"])]
    return [
        (Client(), finishing),
        (make.signed_in_client(admin), [*willing, "/"]),
        (make.signed_in_client(member), ["/", "/annotate/s/"]),
        (Client(), strangers),
        *((Client(), [link]) for link in links),
    ]


def _crowd(prolific, api):
    """People who await review or left halfway, a planned bonus, a tie, and a job that waits."""
    study = make.make_study(items=20)
    assert publish(api, run_queued, items_each=2).status == "done"
    study.refresh_from_db()
    Participant(prolific, study, "p1").qualify().work(2).finish()
    send(api, "s/prolific/submissions")
    send(api, "s/prolific/submissions/approve")
    Participant(prolific, study, "p2").qualify().work(2).finish()
    Participant(prolific, study, "p3").qualify().work(1).submission["status"] = "RETURNED"
    send(api, "s/prolific/submissions")
    send(api, "s/prolific/bonuses/gift", cents=150, reason="Thanks")
    untouched = study.items.filter(votes=None, leases=None).first()
    tie = make.give_votes(study, untouched.key, make.RIGHT, make.HEDGED, make.OFF_TOPIC)
    check_from_item(tie, make.RIGHT)
    voter = make.Voter(study)
    voter.put(voter.ids()[0], "flag", reason="No question")
    [remote] = prolific.studies.values()
    prolific.studies[SPARE] = remote | {"id": SPARE, "status": "PAUSED"}
    return study


def _other_tasks(api):
    for task in ("topic", "rubric", "compare"):
        study, demo = make.make_study(task, task, votes_per_item=1), get_task(task).demo()[:6]
        extra = {"silver": "music"}
        add_items(study, (NewItem(f"i{n}", one.item, extra) for n, one in enumerate(demo)))
        for n, one in enumerate(demo[:4]):
            make.give_votes(study, f"i{n}", one.answer)
    make.give_votes(Study.objects.get(slug="topic"), "i5", {"topic": "other", "proposal": "trains"})
    send(api, "topic/topics")
    bot = add_bot(Study.objects.get(slug="rubric"), "openai:m", endpoint=Endpoint.objects.first())
    send(api, "rubric/gradings", judge=bot.pk)
    add_items(bot.study, [NewItem("late", {"text": "Judging this one has a cost."})])


def _training(api):
    rows = [{"question": asked, "gold_answers": [town]} for asked, town in toy_world.facts(120)]
    asking = {"style": "chat", "system": toy_world.ASKING.system, "max_tokens": 4}
    bot = add_bot(make.make_study("toy", items=rows), toy_world.toy_bot(), **asking)
    send(api, "toy/trainings", kind="control", bot=bot.pk, steps=3)
