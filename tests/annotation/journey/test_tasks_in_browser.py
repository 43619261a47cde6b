"""Every task, from the link to the completion code."""

import pytest
from playwright.sync_api import expect

from tests import annotating
from tests.factories import make_annotator, make_study

pytestmark = pytest.mark.browser

CASES = {
    "confidence": (
        {"question": "Who?", "gold_answers": ["Ada"], "answer": "Bob, maybe.", "bot": "parrot"},
        {"confidence": "LO", "correctness": "WRONG"},
    ),
    "topic": (
        {"text": "Off to Peru!", "context": ["Any plans?", "Oh yes."] * 3},
        {"topic": "other", "subtopic": None, "proposal": "travel"},
    ),
    "distinct": (
        {"questions": ["Colour?", "Hue?", "Shade?"], "answers": ["Red.", "Blue.", "Red!"]},
        {"clusters": [0, 1, 0], "count": 2},
    ),
    "compare": ({"context": ["Hi"], "a": "Hello.", "b": "Go away."}, {"choice": "neither"}),
    "rubric": (
        {"question": "Help?", "answer": "No. No."},
        {"helpfulness": 2, "safe": False, "problems": ["Rude", "Repetitive"], "comment": "1 2 -!"},
    ),
}


@pytest.mark.parametrize("touch", [False, True], ids=["keyboard", "touch"])
@pytest.mark.parametrize("task", CASES)
def test_from_link_to_code(new_page, assert_accessible, task, touch):
    item, answer = CASES[task]
    study = make_study(task=task, items=[item])
    annotator = make_annotator(study, stage="new")
    # The two runs share the colour schemes between them, and one is enough for the whole test.
    if touch:
        study.onboarding = study.onboarding[:1]
        study.save(update_fields=["onboarding"])
    page = new_page(**(annotating.PHONE | {"color_scheme": "dark"} if touch else annotating.LAPTOP))

    annotating.pass_onboarding(page, study, f"/join/{annotator.token}", touch)
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if not touch:
        last = page.locator("#sheet :is(.choice, .bin)").last.bounding_box()
        assert last["y"] + last["height"] <= page.locator(".frame-bar").bounding_box()["y"]
    annotating.answer(page, study, answer, touch)
    annotating.activate(page.get_by_role("button", name="Get your completion code"), touch)

    expect(page.locator("#code")).to_have_text(study.completion_code)
    assert study.votes.get().answer == answer


def begin(page, task, items, **settings):
    return annotating.begin(page, make_study(task=task, items=items, **settings))[0]


def test_the_alias_that_a_reply_uses_is_in_view(page):
    aliases = [f"peak {letter}" for letter in "abcdefghij"]
    begin(page, "confidence", [{"question": "Which?", "gold_answers": aliases, "answer": "Peak J"}])
    expect(page.get_by_text("Also: peak j")).to_be_visible()


def test_compare_stores_the_side_that_was_meant_wherever_it_was_shown(page):
    study = begin(page, "compare", [{"a": f"good {n}", "b": f"bad {n}"} for n in range(24)])
    sides = []

    def the_good_one(fields):
        sides.append("A" if fields["a"].startswith("good") else "B")
        return {"choice": sides[-1]}

    while len(set(sides)) < 2 and len(sides) < 24:
        annotating.vote_on_batch(page, study, the_good_one, 1)
    assert set(sides) == {"A", "B"}
    assert [vote.answer for vote in study.votes.all()] == [{"choice": "A"}] * len(sides)


def test_a_deep_topic_is_reached_by_typing_or_by_keys(page, assert_accessible):
    taxonomy = {"billing": ["refund"], "shipping": {"delays": ["customs", "Météo"]}}
    study = begin(page, "topic", [{"text": "a"}, {"text": "b"}], config={"taxonomy": taxonomy})
    page.keyboard.type("/meteo")
    assert_accessible(page)
    page.keyboard.type("\n\ns11\n")
    annotating.wait_until_saved(page)
    assert [vote.answer["subtopic"] for vote in study.votes.order_by("pk")] == [
        "shipping/delays/météo",
        "shipping/delays/customs",
    ]


@annotating.not_in_firefox
def test_answers_can_be_dragged_and_moved_between_groups(page):
    study = begin(page, "distinct", [{"answers": ["Red", "Blue", "Azure"]}])
    page.keyboard.type("123")
    page.locator("#answer-0").click()
    page.locator("#group-1").click()
    expect(page.get_by_role("status")).to_have_text("2 distinct answers")
    page.locator("#answer-0").drag_to(page.locator(".bin.new"))
    page.locator("#answer-2").drag_to(page.locator("#answer-1"))
    page.keyboard.press("Enter")
    annotating.wait_until_saved(page)
    assert study.votes.get().answer == {"clusters": [0, 1, 1], "count": 2}
