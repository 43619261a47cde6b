import csv
from decimal import Decimal

import pytest
from django.core import serializers
from django.test import Client

from annotation.actions.studies import change_study
from annotation.models import Annotator, EarlierVote, Event, Feedback
from tests.factories import WRONG, Voter, make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return make_study(items=4, votes_per_item=1, pay_per_vote=Decimal("0.125"))


@pytest.fixture
def voter(study):
    voter = Voter(study, name="=Private name")
    voter.browser = Client()
    voter.browser.get(f"/join/{voter.annotator.token}")
    voter.held = voter.ids()
    for item in voter.held[:3]:
        voter.vote(item)
    return voter


@pytest.fixture
def owner(study):
    return signed_in_client(make_user(study=study))


def sheet(owner):
    text = owner.get("/studies/s/crowd/payments.csv").getvalue().decode("utf-8-sig")
    return list(csv.DictReader(text.splitlines()))


def test_the_owner_sees_who_works_what_they_wrote_and_what_to_pay(voter, owner):
    voter.browser.post("/annotate/s/feedback/", {"text": "<b>Too</b> small"})
    live = owner.get("/studies/s/crowd/").text
    assert "&lt;b&gt;Too&lt;/b&gt; small" in live
    assert owner.get("/api/v1/studies/s/pace").json()["working"] == ["=Private name"]
    [row] = sheet(owner)
    assert (row["name"], row["votes"], row["to_pay"]) == ("'=Private name", "3", "0.38")


def test_withdrawing_erases_everything_but_the_claim_to_pay(study, voter, owner):
    voter.vote(voter.held[0], WRONG)
    voter.browser.post("/annotate/s/feedback/", {"text": "Hello"})
    voter.browser.post("/annotate/s/withdraw/")
    assert study.votes.count() == 3
    assert "You have withdrawn" in voter.browser.post("/annotate/s/withdraw/", {"sure": "yes"}).text
    assert voter.vote(voter.held[3]).status_code == 403
    assert not any(rows.exists() for rows in (study.votes, EarlierVote.objects, Feedback.objects))
    assert "Private" not in serializers.serialize(
        "json", [*Annotator.objects.all(), *Event.objects.all()]
    )
    assert sheet(owner)[0]["to_pay"] == "0.38"
    assert len(Voter(study).ids()) == 4


def test_a_raise_applies_to_past_votes_and_a_cut_does_not(study, voter, owner):
    def earned_at(rate):
        change_study(study, pay_per_vote=Decimal(rate))
        return sheet(owner)[0]["earned"]

    assert [earned_at(rate) for rate in ("1", "0.2", "0.5")] == ["3.00"] * 3
    assert voter.vote(voter.held[3]).json()["progress"]["earned"] == "3.50"
    assert earned_at("2") == "8.00"
