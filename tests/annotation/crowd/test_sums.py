"""Sums and times equal a calculation by hand."""

from datetime import timedelta
from decimal import Decimal
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.utils import timezone

from annotation.actions.annotators import set_excluded
from annotation.actions.items import NewItem, add_items
from annotation.crowd.pay.ledger import payment_rows
from annotation.crowd.pay.pace import pace_of
from annotation.crowd.prolific.decisions import approvable
from annotation.crowd.quality.checks import remove_check
from annotation.crowd.withdrawal.actions import erase
from annotation.models import Annotator
from tests.annotation.crowd.people import Participant
from tests.browsing import Page, form_on
from tests.factories import RIGHT, Voter, confidence_item, make_study, signed_in_client

pytestmark = pytest.mark.django_db


def with_checks(count, **settings):
    study = make_study(**{"pay_per_vote": Decimal("0.05")} | settings)
    checks = (NewItem(f"c{n}", confidence_item(100 + n), check_answer=RIGHT) for n in range(count))
    add_items(study, checks)
    return study


@pytest.mark.parametrize(
    ("checks", "settings", "cost"),
    [
        (3, {"items": 10, "check_share": 0.25}, "1.95"),
        (9, {"items": 10}, "1.80"),
        (9, {"items": 16, "check_share": 0.2, "item_limit": 10, "votes_per_item": 2}, "2.00"),
        (0, {"items": 10}, "1.50"),
    ],
)
def test_the_cost_to_finish_is_what_finishing_costs(checks, settings, cost):
    study = with_checks(checks, **settings)
    assert pace_of(study).cost_to_finish == Decimal(cost)
    while study.items.filter(kind="item", status="open").exists():
        voter = Voter(study)
        voter.vote(voter.ids()[0])
        pace = pace_of(study)
        assert pace.spend + pace.cost_to_finish == Decimal(cost)
        voter.vote_on_all()
    pace = pace_of(study)
    assert (pace.spend, pace.cost_to_finish) == (Decimal(cost), 0)


def test_the_suggested_terms_finish_a_study_with_checks(prolific, admin, run_jobs, follow):
    study = with_checks(3, items=10, check_share=0.25)
    form = form_on(signed_in_client(admin), "/studies/s/crowd/prolific/publish/", "See the cost")
    Page(form.send()).form("Publish").send("Publish")
    run_jobs()
    study.refresh_from_db()
    assert (study.prolific.places, study.item_limit) == (3, 13)
    cost = pace_of(study).cost_to_finish
    for name in "abc":
        Participant(prolific, study, name).qualify().work(13).finish()
    assert pace_of(study).progress.votes_left == 0
    assert pace_of(study).spend == cost == Decimal("6.00")

    set_excluded(study.annotators.get(name="c"), True)
    follow()
    assert "needs 1 more place " in signed_in_client(admin).get("/studies/s/crowd/prolific/").text


def test_time_counts_once_and_outlasts_the_votes():
    study = with_checks(1, items=8)
    voter = Voter(study, consented_at=timezone.now() - timedelta(seconds=90))
    first, *rest = voter.ids()
    for _ in "ab":
        voter.vote(first, seconds=60)
    assert payment_rows(study)[0]["minutes"] == 1.5
    for item in rest:
        voter.vote(item, seconds=3600 if item == rest[0] else 30)

    def sums():
        return [payment_rows(study)[0][column] for column in ("minutes", "earned", "hourly")]

    assert sums() == [10, "0.45", "2.70"]
    remove_check(study.items.get(kind="check"))
    assert sums() == [10, "0.45", "2.70"]
    erase(voter.annotator)
    assert sums() == [10, "0.45", "2.70"]


def test_half_a_cent_goes_up_everywhere():
    study = make_study(items=2, votes_per_item=1, pay_per_vote=Decimal("0.125"))
    voter, browser = Voter(study), Client()
    assert voter.vote(voter.ids()[0]).json()["progress"]["earned"] == "0.13"
    assert '"earned">0.13<' in browser.get(f"/join/{voter.annotator.token}", follow=True).text
    assert "0.13 USD" in browser.post("/annotate/s/finish/", follow=True).text
    assert payment_rows(study)[0]["earned"] == "0.13"
    assert pace_of(study).spend == pace_of(study).cost_to_finish == Decimal("0.13")


@pytest.fixture
def study(prolific):
    return make_study(items=12)


def test_accounts_open_from_what_the_first_release_stored(prolific, published, follow):
    whole, skipper = (Participant(prolific, published, name).qualify() for name in "ab")
    published.annotators.update(consented_at=timezone.now() - timedelta(seconds=90))
    for person in (whole, skipper):
        person.vote(person.ids()[0], seconds=60)
    whole.work(9).finish()
    while ids := skipper.ids():
        skipper.put(ids[0], "skip")
    prolific.complete(skipper.submission, f"?cc={published.completion_code}")
    follow()
    fields = ("milliseconds_worked", "first_item_at", "reward_promised")
    kept = list(Annotator.objects.order_by("pk").values_list(*fields))
    Annotator.objects.update(milliseconds_worked=0, first_item_at=None, reward_promised=False)

    migration = import_module("annotation.migrations.0007_accounts")
    migration.open_accounts(apps, SimpleNamespace(connection=connection))
    assert list(Annotator.objects.order_by("pk").values_list(*fields)) == kept
    assert [one.participant for one in approvable(published)] == ["a"]
