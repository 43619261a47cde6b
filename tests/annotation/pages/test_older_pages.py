"""A form sent from an older page never overwrites newer changes."""

from decimal import Decimal

import pytest

from annotation.actions.studies import change_study, set_status
from tests.browsing import Page, form_on
from tests.factories import make_study, make_user, signed_in_client

SETTINGS = "/studies/s/settings/"


@pytest.fixture
def study(db):
    return make_study(items=2, phase="pilot", pay_per_vote=Decimal("0.05"))


@pytest.fixture
def owner(study):
    return signed_in_client(make_user(study=study))


def test_settings_that_were_left_alone_keep_their_newer_values(study, owner):
    form = form_on(owner, SETTINGS, "Save")
    newer = {
        "pay_per_vote": Decimal("0.08"),
        "votes_per_item": 3,
        "third_vote_on_split": True,
        "batch_size": 4,
        "phase": "main",
        "item_limit": 9,
        "consent": "Two\nlines\n",
    }
    change_study(study, **newer)
    text = form.send(name="Renamed", pay_per_vote="0.050").text
    study.refresh_from_db()
    assert study.name == "Renamed" and {name: getattr(study, name) for name in newer} == newer
    assert "is now “0.0800”" in text and "Phase is now “Main”" in text


def test_a_setting_that_both_changed_takes_a_second_press(study, owner):
    form = form_on(owner, SETTINGS, "Save")
    change_study(study, votes_per_item=5, batch_size=4)
    reply = form.send(votes_per_item=7, name="Mine")
    study.refresh_from_db()
    assert (study.votes_per_item, study.name) == (5, "s") and "It is now “5”" in reply.text
    Page(reply).form("Save").send()
    study.refresh_from_db()
    assert (study.votes_per_item, study.name, study.batch_size) == (7, "Mine", 4)


def test_the_same_change_made_twice_is_no_clash(study, owner):
    form = form_on(owner, SETTINGS, "Save")
    change_study(study, votes_per_item=5)
    assert "are saved" in form.send(votes_per_item=5).text


def test_a_typing_mistake_on_an_older_page_loses_neither_side(study, owner):
    form = form_on(owner, SETTINGS, "Save")
    change_study(study, batch_size=4)
    Page(form.send(votes_per_item="many", name="Mine")).form("Save").send(votes_per_item=5)
    study.refresh_from_db()
    assert (study.votes_per_item, study.name, study.batch_size) == (5, "Mine", 4)


def test_pause_on_an_older_page_does_not_undo_closing(study, owner):
    form = form_on(owner, "/studies/s/", "Pause")
    set_status(study, "closed")
    assert "The study is now “closed”" in form.send("Pause").text
    study.refresh_from_db()
    assert study.status == "closed"
