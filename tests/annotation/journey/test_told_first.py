"""Annotators hear the truth about work, finishing and withdrawal, and hear it in time."""

from decimal import Decimal

import pytest
from django.test import Client

from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import set_status
from annotation.crowd.shared_links.actions import link_of, set_entrance
from annotation.models import Feedback, Submission
from tests.annotation.journey.test_steps import HOME, arrive, hand_in, key, step
from tests.browsing import form_on
from tests.factories import Voter, confidence_item, make_study

pytestmark = pytest.mark.django_db


def add_an_item(study):
    add_items(study, [NewItem("late", confidence_item(99))])


def browser_of(voter):
    client = Client()
    client.get(f"/join/{voter.annotator.token}")
    return client


@pytest.mark.parametrize("stage", ["new", "consented"])
@pytest.mark.parametrize("items, why", [(0, "has no items yet"), (1, "No item needs your answer")])
def test_with_no_work_nobody_is_put_through_the_test(stage, items, why):
    study = make_study(items=items, votes_per_item=1)
    Voter(study).vote_on_all()
    _, client = arrive(study, stage)
    page = client.get(f"{HOME}test/", follow=True).text
    assert why in page
    assert study.no_work_code in page
    add_an_item(study)
    assert step(client) == {"new": "consent", "consented": "guidelines"}[stage]


def test_held_or_paused_work_is_announced_before_consent():
    study = make_study(items=1, votes_per_item=1)
    _, client = arrive(study)
    assert "notice warning" not in client.get(HOME).text
    Voter(study).ids()
    assert "There may be none for you" in client.get(HOME).text
    set_status(study, "paused")
    assert "This study is paused" in client.get(HOME).text


def test_a_test_under_way_is_graded_though_the_work_has_run_out():
    study = make_study(items=1, votes_per_item=1)
    _, client = arrive(study)
    client.post(f"{HOME}consent/", {"agree": "yes"})
    Voter(study).vote_on_all()
    hand_in(client, study, key(study))
    assert step(client) == "work"


def test_past_the_cap_nobody_is_invited_to_start():
    study = make_study(items=1)
    link = link_of(set_entrance(study, "open", None, cap=1), "")
    first = Client()
    form_on(first, link, "Start").send("Start")
    page = Client().get(link).text
    assert "All the places in this study are taken" in page
    assert "<form" not in page
    assert step(first, link) == "consent"


def test_looking_at_finish_ends_nothing_and_says_whether_there_is_a_way_back():
    study = make_study(items=3)
    study.entrances.create(kind="open", return_url="https://crowd.test/done?cc={code}")
    for origin, said in (("link", "brings you back"), ("open", "you cannot come back")):
        voter = Voter(study, origin=origin)
        voter.vote(voter.ids()[0])
        client = browser_of(voter)
        assert said in client.get(f"{HOME}finish/").text
        assert (step(client), len(voter.ids())) == ("work", 2)
        page = form_on(client, f"{HOME}finish/", "Yes, finish").send("Yes, finish")
        assert study.completion_code in page.text


def test_after_finish_new_items_are_offered():
    study = make_study(items=1)
    voter = Voter(study)
    voter.vote_on_all()
    voter.client.post(f"{voter.base}/finish")
    assert voter.next()["reason"] == "finished"
    add_an_item(study)
    assert "There are still items for you" in browser_of(voter).get(HOME).text
    assert len(voter.ids()) == 1
    assert voter.client.get(f"{voter.base}/step").json()["step"] == "work"


@pytest.mark.parametrize("votes, ends", [(9, True), (8, False)])
def test_a_second_offer_neither_withholds_a_code_nor_hides_a_skip(votes, ends):
    study = make_study(items=votes + 1, item_limit=20)
    voter = Voter(study)
    voter.put(voter.ids()[0], "skip")
    for _ in range(votes):
        voter.vote(voter.ids()[0])
    assert voter.next()["items"][0]["skipped_before"]
    for _ in range(2):
        assert (voter.client.post(f"{voter.base}/finish").json()["step"] == "end") == ends


def test_withdrawal_says_what_is_earned_and_leaves_a_way_to_ask_for_it():
    study = make_study(items=3, item_limit=3, pay_per_vote=Decimal("0.5"), contact="a@example.org")
    voter = Voter(study)
    voter.vote(voter.ids()[0])
    client = browser_of(voter)
    before = client.get(f"{HOME}withdraw/").text
    client.post(f"{HOME}withdraw/", {"sure": "yes"})
    for page in (before, client.get(HOME, follow=True).text):
        for said in ("earned 0.50 USD", "mailto:a@example.org", voter.annotator.pseudonym):
            assert said in page
        assert "no completion code" in page
    assert "erases your 1 answer," in before
    client.post(f"{HOME}feedback/", {"text": "Not paid yet."})
    assert Feedback.objects.get().annotator.name == voter.annotator.pseudonym


@pytest.mark.parametrize("status, asked", [("ACTIVE", True), ("RETURNED", False)])
def test_withdrawal_promises_no_bonus_that_is_not_due(status, asked):
    study = make_study(items=1)
    annotator, client = arrive(study, origin="prolific")
    Submission.objects.create(
        study=study, annotator=annotator, participant="p", remote_id="r", status=status
    )
    page = client.post(f"{HOME}withdraw/", {"sure": "yes"}).text
    assert "bonus" not in page
    assert "Your Prolific id stays" in page
    assert ("Return your submission" in page) == asked
