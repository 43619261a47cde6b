"""Consent, onboarding and completion codes, as the server enforces them."""

import json

import pytest
from django.test import Client
from django.utils.html import escape

from annotation.actions.studies import change_study, set_status
from annotation.journey.onboarding import edition
from annotation.models import Lease, Membership
from tests.browsing import form_on
from tests.factories import RIGHT, Voter, make_annotator, make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db

HOME = "/annotate/s/"


@pytest.fixture
def study():
    return make_study(items=3, content_warning="Some answers are rude.")


def arrive(study, stage="new", **fields):
    annotator, client = make_annotator(study, stage=stage, **fields), Client()
    client.get(f"/join/{annotator.token}")
    return annotator, client


def step(client, path=HOME):
    return client.get(path, follow=True).templates[0].name.removeprefix("journey/")[:-5]


def key(study):
    return [item["answer"] for item in study.onboarding]


def hand_in(client, study, answers, attempt=1, **more):
    form = {"answers": json.dumps(answers), "attempt": attempt, "edition": edition(study)} | more
    return client.post(f"{HOME}test/", form, follow=True).text


def test_no_address_skips_consent_or_the_test(study):
    annotator, client = arrive(study)
    assert "Some answers are rude." in client.get(HOME).text
    hand_in(client, study, key(study))
    client.post(f"{HOME}finish/")
    assert {step(client, HOME + path) for path in ("", "test/", "finish/")} == {"consent"}

    client.post(f"{HOME}consent/", {"agree": "yes"})
    assert step(client, f"{HOME}finish/") == "guidelines"
    assert client.post("/api/v1/studies/s/next").status_code == 403

    hand_in(client, study, key(study))
    assert step(client) == "work"
    annotator.refresh_from_db()
    assert annotator.consented_at


def test_no_page_gives_away_the_test_or_a_code(study):
    _, client = arrive(study, "consented")
    test = client.get(f"{HOME}test/")
    assert set(test.context["page"]["items"][0]) == {"question", "gold_answers", "answer"}
    for text in (test.text, client.get(HOME).text):
        assert study.completion_code not in text
        for item in study.onboarding:
            assert item["explanation"][:20] not in text


@pytest.mark.parametrize("axis, wrong", [("confidence", "DK"), ("correctness", "RIGHT")])
def test_one_miss_on_one_axis_is_explained_and_a_second_ends_it(study, axis, wrong):
    annotator, client = arrive(study)
    client.post(f"{HOME}consent/", {"agree": "yes"})
    answers = key(study)
    answers[2] = answers[2] | {axis: wrong}

    hand_in(client, study, answers)
    page = hand_in(client, study, answers)  # A double click costs no attempt.
    told = [escape(item["explanation"]) in page for item in study.onboarding]
    assert told == [False, False, True, False, False]
    assert "one more attempt" in page

    page = hand_in(client, study, answers, attempt=2)
    assert study.failed_onboarding_code in page
    assert study.completion_code not in page
    hand_in(client, study, key(study), attempt=3)
    client.post(f"{HOME}consent/", {"agree": "yes"})
    client.post(f"{HOME}resume/")
    annotator.refresh_from_db()
    assert (annotator.stage, len(annotator.onboarding_attempts)) == ("failed", 2)


@pytest.mark.parametrize(
    "form",
    [{"answers": "{"}, {"answers": "[]"}, {"answers": "[1,2,3,4,5]"}, {"edition": "old"}],
)
def test_a_garbled_or_outdated_attempt_does_not_count(study, form):
    annotator, client = arrive(study)
    client.post(f"{HOME}consent/", {"agree": "yes"})
    sent = {"answers": json.dumps(key(study)), "attempt": 1, "edition": edition(study)} | form
    assert "notice warning" in client.post(f"{HOME}test/", sent, follow=True).text
    annotator.refresh_from_db()
    assert (annotator.stage, annotator.onboarding_attempts) == ("consented", [])


def test_a_study_without_a_test_goes_from_guidelines_to_items(study):
    change_study(study, onboarding=[])
    _, client = arrive(study)
    assert (
        "Start on the items" in client.post(f"{HOME}consent/", {"agree": "yes"}, follow=True).text
    )
    hand_in(client, study, [])
    assert step(client) == "work"


def test_whoever_declines_gets_that_code_and_its_link(study):
    study.entrances.create(kind="open", return_url="https://crowd.test/done?cc={code}")
    _, client = arrive(study, origin="open")
    page = client.post(f"{HOME}consent/", {"agree": "no"}, follow=True).text
    assert f'href="https://crowd.test/done?cc={study.no_consent_code}"' in page
    client.post(f"{HOME}consent/", {"agree": "yes"})
    assert step(client) == "end"


def test_an_older_consent_page_does_not_overturn_a_refusal(study):
    _, client = arrive(study)
    older = form_on(client, HOME, "I agree")
    form_on(client, HOME, "No, thank you").send("No, thank you")
    assert "out of date" in older.send("I agree").text
    assert step(client) == "end"
    form_on(client, f"{HOME}consent/", "I agree").send("I agree")
    assert step(client) == "guidelines"


def test_the_completion_code_comes_after_the_share_that_was_asked(study):
    change_study(study, item_limit=2, pay_per_vote="0.05")
    voter = Voter(study)
    voter.vote(voter.ids()[0])
    client = Client()
    client.get(f"/join/{voter.annotator.token}")
    page = client.post(f"{HOME}finish/", follow=True).text
    assert "1 of 2" in page
    assert study.completion_code not in page
    assert not Lease.objects.filter(state="held").exists()

    voter.vote_on_all()
    page = client.post(f"{HOME}finish/", follow=True).text
    assert study.completion_code in page
    assert "0.10 USD" in page
    client.post(f"{HOME}resume/")
    assert step(client) == "work"


def test_whoever_found_no_work_gets_another_code(study):
    _, newcomer = arrive(study)
    _, qualified = arrive(study, "qualified")
    set_status(study, "closed")
    qualified.post(f"{HOME}finish/")
    for client in (newcomer, qualified):
        assert client.get(HOME).context["ending"].code == study.no_work_code


def test_strangers_bad_links_and_drafts_show_nothing_of_the_study():
    study = make_study(status="draft", name="Secret project")
    for path, status in ((HOME, 403), ("/annotate/none/", 403), ("/join/nonsense", 404)):
        response = Client().get(path)
        assert (response.status_code, "Secret" in response.text) == (status, False)
    assert step(arrive(study)[1]) == "not_open"


def test_a_member_annotates_as_one_person_and_only_while_on_the_team(study):
    make_annotator(study, name="ada")
    client = signed_in_client(make_user("ada", study, "annotator"))
    client.post("/studies/s/annotate/")
    client.post("/studies/s/annotate/")
    assert step(client) == "consent"
    assert study.annotators.get(origin="member").name == "ada (team)"
    Membership.objects.all().delete()
    assert client.get(HOME).status_code == 403
    assert client.post("/studies/s/annotate/").status_code == 404


def test_a_script_can_take_the_same_way(study):
    voter = Voter(study, stage="new")

    def post(name, **body):
        return voter.client.post(f"{voter.base}/{name}", body, "application/json")

    assert Client().get(f"{voter.base}/step").status_code == 401
    assert voter.client.get(f"{voter.base}/step").json()["consent"] == study.consent
    assert post("test", answers=key(study), attempt=1, edition=edition(study)).status_code == 403
    test = post("consent", agree=True).json()["test"]
    missed = post("test", answers=[RIGHT] * 5, attempt=1, edition=test["edition"]).json()
    assert missed["misses"][0]["questions"] == ["correctness"]
    assert (
        post("test", answers=key(study), attempt=2, edition=test["edition"]).json()["step"]
        == "work"
    )
    assert post("finish").json()["step"] == "work"
    voter.vote_on_all()
    assert post("finish").json()["ending"]["code"] == study.completion_code
