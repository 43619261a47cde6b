import pytest
from playwright.sync_api import expect

from annotation.journey.onboarding import onboarding_items
from annotation.models import Annotator, Lease, Vote
from tests import annotating
from tests.factories import RIGHT, make_study, make_user

pytestmark = pytest.mark.browser


def test_an_owner_edits_and_then_previews_with_nothing_stored(new_page, assert_accessible):
    study = make_study(items=1, status="draft")
    page = new_page(make_user(study=study))
    page.goto("/studies/s/design/")
    page.get_by_label("Markdown").fill("Be **fair**.")
    expect(page.locator("#rendered")).to_have_text("Be fair.")
    assert_accessible(page)
    may_leave = page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    assert not may_leave
    # Saving is no loss: were the page to ask here, it would stay.
    page.on("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Save").click()

    page.get_by_role("link", name="Preview as an annotator").click()
    assert_accessible(page)
    page.get_by_role("button", name="I agree").click()
    expect(page.locator(".prose")).to_have_text("Be fair.")
    page.get_by_role("link", name="Take the test").click()
    right = [example.answer for example in onboarding_items(study)]
    annotating.take_test(page, study, [RIGHT, *right[1:]])
    expect(page.get_by_text("You missed 1 of 5")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Skip to the items").click()
    annotating.answer(page, study, RIGHT)
    page.get_by_role("button", name="See the last page").click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert not any(model.objects.exists() for model in (Annotator, Lease, Vote))


def test_a_rubric_is_built_without_a_file(new_page, assert_accessible):
    study = make_study(task="rubric")
    page = new_page(make_user(study=study))
    page.goto("/studies/s/design/task/")
    page.get_by_role("link", name="Add a question").click()
    page.get_by_label("Question", exact=True).fill("Would you recommend it?")
    page.get_by_label("Column name").fill("recommend")
    page.get_by_label("Kind").select_option("A scale")
    expect(page.get_by_label("Options")).to_be_hidden()
    page.get_by_label("Lowest point", exact=True).fill("0")
    page.get_by_label("Highest point", exact=True).fill("10")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("A scale from 0 to 10")).to_be_visible()
    assert_accessible(page)
