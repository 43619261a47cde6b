"""A form sent from an older page never overwrites newer changes."""

from decimal import Decimal

import pytest

from annotation.actions.annotators import set_excluded
from annotation.actions.studies import change_study, set_status
from annotation.design.actions import change_design
from annotation.design.topics import add_topic
from annotation.models import Study
from tests.browsing import Page, form_on
from tests.factories import (
    HEDGED,
    OFF_TOPIC,
    RIGHT,
    give_votes,
    make_study,
    make_user,
    signed_in_client,
)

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


def test_the_taxonomy_as_text_deletes_no_newer_topic_unawares(db):
    study = make_study(task="topic", config={"taxonomy": ["food"]})
    form = form_on(signed_in_client(make_user(study=study)), "/studies/s/design/task/yaml/", "Save")
    add_topic(study, "travel", None)
    form.send()
    reply = form.send(yaml=form.values()["yaml"][0].replace("name: food", "name: meals"))
    assert (
        "newer │   name: travel" in reply.text
        and "meals" in Page(reply).form("Save").values()["yaml"][0]
    )
    assert [t.name for t in Study.objects.get().task_type.taxonomy.topics[:2]] == ["food", "travel"]


def test_a_test_item_is_not_saved_over_the_one_that_took_its_place(study, owner):
    form = form_on(owner, "/studies/s/design/test/1/", "Save")
    change_design(study, onboarding=study.onboarding[1:])
    reply = form.send(explanation="My words")
    assert "Test item 1 is now" in reply.text and "My words" in reply.text
    assert Study.objects.get().onboarding == study.onboarding


def test_two_new_test_items_are_both_added(study, owner):
    add = next(link for link in Page(owner.get("/studies/s/design/test/")).links if "?new" in link)
    typed = {"item-question": "Q?", "item-gold_answers": "x", "item-answer": "y"}
    for why, form in [(why, form_on(owner, add, "Save")) for why in "ab"]:
        form.send(**typed, **{"answer-confidence": "OT"}, explanation=why)
    assert [raw["explanation"] for raw in Study.objects.get().onboarding[5:]] == ["a", "b"]


def test_a_question_that_was_removed_meanwhile_loses_no_typing(db):
    study = make_study(task="rubric")
    owner = signed_in_client(make_user(study=study))
    editing, removing = (
        form_on(owner, "/studies/s/design/task/question/?name=safe", "Save") for _ in range(2)
    )
    removing.send("Remove")
    reply = editing.send("Save", help="My words")
    assert "removed or renamed" in reply.text
    Page(reply).form("Save").send()
    assert Study.objects.get().config["questions"][-1]["help"] == "My words"


def test_a_second_reviewer_is_told_of_the_first_decision(study, owner):
    tie = give_votes(study, "i0", RIGHT, HEDGED, OFF_TOPIC)
    url, second = f"/studies/s/review/{tie.pk}/", signed_in_client(make_user("bo", study))
    older = Page(second.get(url))
    form_on(owner, url, "Decide").send(**{"answer-confidence": "OT"}, note="Ada’s note")
    assert "The decision is now “ada: " in older.forms[1].send().text
    typed = {"answer-confidence": "DK", "answer-correctness": "OTHER", "note": "Bo’s note"}
    reply = older.form("Decide").send(**typed)
    assert "Ada’s note" in reply.text and study.items.get(pk=tie.pk).label["confidence"] == "OT"
    Page(reply).form("Decide").send()
    assert study.items.get(pk=tie.pk).adjudication.note == "Bo’s note"


def test_a_link_that_was_just_replaced_is_not_replaced_again(study, owner):
    url = "/studies/s/annotators/"
    form_on(owner, url, "Make links").send(number=1)
    older, newer = (form_on(owner, url, "Replace link") for _ in range(2))
    newer.send()
    link = study.annotators.get().token_digest
    assert "Their link has changed" in older.send().text
    assert study.annotators.get().token_digest == link


def test_an_exclusion_keeps_the_reason_that_was_given_first(study, owner):
    give_votes(study, "i0", RIGHT)
    form = form_on(owner, f"/studies/s/quality/{study.annotators.get().pk}/", "Exclude")
    set_excluded(study.annotators.get(), True, "Too fast")
    assert "The reason is now “Too fast”" in form.send("Exclude", reason="Mine").text
    assert study.annotators.get().exclusion_reason == "Too fast"
