"""One annotator, with a page open that knows nothing of what they did on another."""

import pytest
from playwright.sync_api import expect

from annotation.models import EarlierVote
from tests.annotating import answer, press, shown_item, stored, wait_until_saved
from tests.factories import HEDGED, RIGHT, WRONG, Voter, make_study


@pytest.fixture
def laptop(db):
    return Voter(make_study(items=5))


def open_phone(page, laptop):
    page.goto(f"/join/{laptop.annotator.token}")
    shown_item(page)
    return laptop.annotator.study, laptop.ids()


def test_a_vote_replaces_only_the_revisions_that_it_names(laptop):
    study, item = laptop.annotator.study, laptop.ids()[0]
    assert laptop.vote(item, RIGHT, revision=5, replaces=[]).json()["revision"] == 5
    for one, replaces in ((WRONG, []), (RIGHT, []), (WRONG, [4])):
        reply = laptop.vote(item, one, revision=9, replaces=replaces).json()
        assert (reply["revision"], reply["progress"]["votes"]) == (5, 1)
    assert laptop.vote(item, WRONG, revision=4, replaces=[5]).json()["revision"] == 5
    assert (stored(study), EarlierVote.objects.count()) == ([RIGHT], 0)
    assert laptop.vote(item, WRONG, revision=9, replaces=[4, 5]).json()["revision"] == 9
    assert stored(study) == [WRONG]
    for bad in (5, ["5"], [True]):
        assert "replaces must be" in laptop.vote(item, replaces=bad).json()["detail"]


@pytest.mark.browser
def test_a_first_answer_on_a_stale_page_replaces_nothing_and_a_correction_does(page, laptop):
    study, ids = open_phone(page, laptop)
    for item in ids[:3]:
        laptop.vote(item, RIGHT, revision=4_000_000_000_000)  # Its clock is far ahead.
    answer(page, study, WRONG)
    expect(page.locator("#notices")).to_contain_text("on another device or tab, and that answer")
    expect(page.locator("#sheet")).to_have_attribute("data-item", ids[3])
    expect(page.locator("#count")).to_have_text("3 done")
    assert stored(study) == [RIGHT] * 3

    press(page, "Backspace")
    expect(page.locator("#caption")).to_contain_text("Submit to replace it")
    answer(page, study, HEDGED)
    wait_until_saved(page)
    assert stored(study) == [HEDGED, RIGHT, RIGHT]


@pytest.mark.browser
def test_a_page_that_is_picked_up_again_asks_for_nothing_twice(page, laptop):
    study, ids = open_phone(page, laptop)
    laptop.vote(ids[0])
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#sheet")).to_have_attribute("data-item", ids[1])
    expect(page.locator("#notices")).to_contain_text("moved on past them")

    # Nor does a change of mind replace a vote that the page never knew of.
    page.context.set_offline(True)
    laptop.vote(ids[1])
    answer(page, study, WRONG)
    press(page, "Backspace")
    answer(page, study, HEDGED)
    page.context.set_offline(False)
    expect(page.locator("#saving")).to_have_text("Not saved")
    assert stored(study) == [RIGHT, RIGHT]
