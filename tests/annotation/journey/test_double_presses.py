"""A control that is pressed twice acts once, and quick work is not held up."""

import pytest
from playwright.sync_api import expect

from annotation.crowd.shared_links.actions import link_of, set_entrance
from annotation.journey.onboarding import onboarding_items
from tests.annotating import (
    PHONE,
    answer,
    begin,
    chosen,
    not_in_firefox,
    pause,
    press,
    stored,
    wait_until_saved,
)
from tests.factories import make_annotator, make_study

pytestmark = pytest.mark.browser


def twice(page, by, control, key):
    """Both presses go to one spot, whatever the first has put there."""
    pause(page)
    if by == "key":
        return press(page, key, key)
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for slip in (0, 3):
        (page.touchscreen.tap if by == "touch" else page.mouse.click)(x + slip, y)
    return None


@pytest.mark.parametrize("by", ["key", "mouse", pytest.param("touch", marks=not_in_firefox)])
def test_each_control_of_the_page_acts_once(new_page, by):
    page = new_page(**PHONE) if by == "touch" else new_page()
    # With nothing required, a second Submit would be a vote.
    questions = [{"name": "rude", "title": "Rude?", "kind": "yes_no", "required": False}]
    items = [{"text": f"item {n}"} for n in range(6)]
    study, _ = begin(page, make_study(task="rubric", items=items, config={"questions": questions}))

    twice(page, by, page.get_by_label("Yes"), "y")
    assert chosen(page) == ["Yes"]
    twice(page, by, page.locator("#help"), "?")
    twice(page, by, page.get_by_role("button", name="Close"), "Enter")
    assert chosen(page) == ["Yes"]
    twice(page, by, page.locator("#submit"), "Enter")
    twice(page, by, page.locator("#skip"), "-")
    twice(page, by, page.locator("#flag"), "!")
    twice(page, by, page.get_by_role("button", name="Report and go on"), "Enter")
    assert chosen(page) == []
    twice(page, by, page.locator("#back"), "Backspace")
    expect(page.locator("#caption")).to_contain_text("You reported this last")
    twice(page, by, page.locator("#skip"), "-")
    press(page, "n", "Enter")  # No button has kept the focus.

    expect(page.locator("#count")).to_have_text("2 done")
    assert stored(study) == [{"rude": True}, {"rude": False}]
    ended = study.leases.exclude(state="held").values_list("state", "note")
    assert sorted(ended) == [("skipped", ""), ("skipped", "")]


def test_a_topic_is_not_taken_back_or_changed_by_the_second_press(page):
    taxonomy = {"billing": ["refund", "invoice"], "shipping": ["delays"]}
    begin(page, make_study(task="topic", items=[{"text": "a"}], config={"taxonomy": taxonomy}))
    press(page, "b")
    twice(page, "key", None, "1")
    assert chosen(page) == ["billing", "refund"]
    twice(page, "mouse", page.get_by_label("invoice"), None)
    assert chosen(page) == ["billing", "invoice"]
    twice(page, "key", None, "/")
    page.keyboard.type("delays")
    expect(page.get_by_role("combobox")).to_have_value("delays")
    twice(page, "mouse", page.get_by_role("option"), None)
    assert chosen(page) == ["shipping", "delays"]


def test_a_double_click_sorts_one_answer_and_keys_may_be_as_quick_as_they_like(page):
    item = {"answers": ["Red", "Red!", "Red.", "Blue"]}
    study, _ = begin(page, make_study(task="distinct", items=[item]))
    twice(page, "mouse", page.locator("#group-0"), None)
    expect(page.get_by_text("3 to sort")).to_be_visible()
    press(page, "1", "1", "2", "Enter")
    wait_until_saved(page)
    assert stored(study) == [{"clusters": [0, 0, 0, 1], "count": 2}]


def test_the_test_is_handed_in_once_and_not_by_its_last_submit(page):
    study = make_study(items=1)
    study.onboarding = study.onboarding[:2]
    study.save(update_fields=["onboarding"])
    annotator = make_annotator(study, stage="consented", consented_at=study.created_at)
    page.goto(f"/join/{annotator.token}")
    page.goto("/annotate/s/test/")
    pause(page)
    for example in onboarding_items(study):
        answer(page, study, example.answer)
        press(page, "Enter")
    twice(page, "key", None, "Backspace")
    expect(page.locator("#caption")).to_have_text("Test item 2 of 2")
    answer(page, study, {"confidence": "OT"})
    twice(page, "mouse", page.get_by_role("button", name="Check my answers"), None)
    expect(page.get_by_role("link", name="Take the test again")).to_be_visible()
    annotator.refresh_from_db()
    assert len(annotator.onboarding_attempts) == 1


def test_a_double_click_on_start_whose_first_reply_is_dropped(page):
    study = make_study(items=1)
    link = link_of(set_entrance(study, "open", None, cap=1), "") + "?worker=W7"
    page.goto(link)
    page.evaluate(
        "fetch('', {method: 'POST', body: new FormData(document.forms[0]), redirect: 'manual'})"
        ".then(() => null)"
    )
    page.context.clear_cookies(name="annotator_s")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Taking part as W7")).to_be_visible()
    assert study.annotators.count() == 1
