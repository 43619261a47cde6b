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
        {"text": "Off to Peru!", "context": ["Any plans?", "Oh yes."]},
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
    # The two runs share the colour schemes between them.
    page = new_page(**annotating.PHONE, color_scheme="dark") if touch else new_page()

    annotating.pass_onboarding(page, study, f"/join/{annotator.token}", touch)
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    annotating.answer(page, study, answer, touch)
    annotating.activate(page.get_by_role("button", name="Get your completion code"), touch)

    expect(page.locator("#code")).to_have_text(study.completion_code)
    assert study.votes.get().answer == answer
