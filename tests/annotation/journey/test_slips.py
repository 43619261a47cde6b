"""What a hurried annotator does by accident or changes their mind about, by key and by touch."""

import pytest
from playwright.sync_api import expect

from annotation.actions.studies import set_status
from annotation.crowd.quality.checks import check_from_item
from annotation.crowd.shared_links.actions import link_of, set_entrance
from annotation.journey.onboarding import onboarding_items
from tests import annotating
from tests.annotating import answer, begin, chosen, pause, press, shown_item, stored
from tests.factories import (
    HEDGED,
    OFF_TOPIC,
    RIGHT,
    WRONG,
    Voter,
    give_votes,
    make_annotator,
    make_study,
    make_user,
)

pytestmark = pytest.mark.browser

KEYS = {"back": "Backspace", "skip": "-", "flag": "!", "submit": "Enter"}


class Person:
    """Does each thing by keyboard alone on a laptop, or by touch alone on a phone."""

    def __init__(self, page, touch):
        self.page, self.touch = page, touch

    def use(self, control):
        pause(self.page)
        self.page.tap(f"#{control}") if self.touch else press(self.page, KEYS[control])

    def follow(self, name, role="button"):
        annotating.activate(self.page.get_by_role(role, name=name).first, self.touch)

    def choose(self, key):
        option = self.page.locator(f"#sheet [aria-keyshortcuts='{key}']").first
        annotating.tap(option) if self.touch else (pause(self.page), press(self.page, key))

    def sort(self, *groups):
        for group in groups:
            button = self.page.locator(f"#group-{group}")
            annotating.tap(button) if self.touch else press(self.page, str(group + 1))

    def submit_unchanged(self):
        """The page takes that only after the time that it needs to read an item."""
        self.page.wait_for_timeout(400)
        self.use("submit")

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()


@pytest.fixture(params=[False, True], ids=["keyboard", "touch"])
def person(request, new_page):
    device = annotating.PHONE if request.param else annotating.LAPTOP
    return Person(new_page(**device), request.param)


def rubric(*questions, items=2):
    named = [{"name": f"q{n}", **question} for n, question in enumerate(questions)]
    rows = [{"text": f"item {n}"} for n in range(items)]
    return make_study(task="rubric", items=rows, config={"questions": named})


def test_from_no_work_to_withdrawal(person, assert_accessible):
    page, study = person.page, make_study(items=3, votes_per_item=1, contact="a@example.org")
    link = link_of(set_entrance(study, "open", None, cap=1), "")
    make_annotator(study, origin="open")
    page.goto(link)
    person.sees("All the places in this study are taken")
    expect(page.get_by_role("button", name="Start")).to_have_count(0)

    begin(page, study)
    footer = page.get_by_role("link", name="Withdraw from the study").bounding_box()
    assert not person.touch or footer["y"] < 2 * page.viewport_size["height"]
    answer(page, study, RIGHT, person.touch)
    person.follow("Finish")
    person.sees("There are still items for you")
    assert_accessible(page)
    person.follow("Back to the items", "link")
    answer(page, study, WRONG, person.touch)
    person.follow("Finish")
    person.follow("Yes, finish")
    person.sees(study.completion_code)
    person.follow("Back to the items")
    answer(page, study, RIGHT, person.touch)
    annotating.wait_until_saved(page)
    assert stored(study) == [RIGHT, WRONG, RIGHT]

    person.follow("Withdraw from the study", "link")
    person.sees("This erases your 3 answers")
    assert_accessible(page)
    person.follow("Withdraw and erase")
    person.sees("You have withdrawn")
    person.sees("a@example.org")

    Voter(study).vote_on_all()
    page.goto(f"/join/{make_annotator(study, stage='new').token}")
    person.sees("No item needs your answer any more")
    assert_accessible(page)


def test_changes_of_mind_up_to_the_closing_of_the_study(person, assert_accessible):
    page = person.page
    study, _ = begin(page, make_study(items=4))
    answer(page, study, RIGHT, person.touch)
    person.use("back")
    person.choose("e")
    page.reload()
    person.sees("You answered this last")
    assert chosen(page) == ["Confident", "Wrong"]
    person.submit_unchanged()

    person.use("flag")
    person.follow("Report and go on")
    annotating.wait_until_saved(page)
    assert study.leases.filter(state="broken").exists()
    person.use("back")
    person.use("skip")
    skipped = shown_item(page)
    person.use("skip")
    answer(page, study, RIGHT, person.touch)
    person.sees("it still needs an answer")
    assert shown_item(page) == skipped
    assert not study.leases.filter(state="broken").exists()
    answer(page, study, HEDGED, person.touch)
    annotating.wait_until_saved(page)
    assert stored(study) == [WRONG, RIGHT, HEDGED]

    begin(page, study)
    set_status(study, "closed")
    answer(page, study, RIGHT, person.touch)
    person.sees("This study has closed")
    expect(page.locator("#back")).to_be_disabled()
    assert_accessible(page)


def test_a_grouping_outlasts_undo_and_the_test_a_lost_connection(person, assert_accessible):
    page = person.page
    study = make_study(task="distinct", items=[{"answers": ["A", "B", "a", str(n)]} for n in "12"])
    study.onboarding = study.onboarding[:2]
    study.save(update_fields=["onboarding"])
    annotator = make_annotator(study, stage="consented", consented_at=study.created_at)
    page.goto(f"/join/{annotator.token}")
    person.follow("Take the test", "link")
    first, second = (example.answer["clusters"] for example in onboarding_items(study))
    answer(page, study, {"clusters": first}, person.touch)
    person.sort(*second[:2])
    person.use("back")
    person.sees("All sorted")
    person.submit_unchanged()
    person.sort(second[2])
    person.use("submit")
    page.context.set_offline(True)
    person.follow("Check my answers")
    person.sees("There is no connection to the study")
    assert_accessible(page)
    page.context.set_offline(False)
    person.follow("Check my answers")

    person.sees("You passed the test")
    person.sort(0, 1, 0)
    person.use("skip")
    person.use("back")
    person.sees("1 to sort")
    person.sort(2)
    person.use("submit")
    annotating.wait_until_saved(page)
    assert stored(study) == [{"clusters": [0, 1, 0, 2], "count": 3}]


def test_return_in_a_comment_starts_a_new_line(person):
    page = person.page
    study, _ = begin(page, rubric({"kind": "yes_no"}, {"kind": "text"}))
    person.choose("1")
    annotating.tap(page.locator("#sheet textarea").first) if person.touch else press(page, "/")
    page.keyboard.type("Fine.\n- but long!\n")
    person.use("submit") if person.touch else press(page, "Control+Enter")
    annotating.wait_until_saved(page)
    assert stored(study) == [{"q0": True, "q1": "Fine.\n- but long!\n"}]
    assert list(study.leases.values_list("state", flat=True)) == ["held"]


def test_numbers_are_typed_as_they_are_written(page, assert_accessible):
    scales = [{"kind": "scale", "min": low, "max": high} for low, high in ((0, 10), (-2, 2))]
    typed = {"10-2": (10, -2), "1-1": (1, -1), "12": (1, 2), "t0": (10, 0), "3-7-22": (3, 2)}
    study, _ = begin(page, rubric(*scales, items=len(typed) + 1))
    assert_accessible(page)
    for keys in typed:
        for key in keys:
            pause(page)
            press(page, key)
        press(page, "Enter")
    press(page, ">")
    expect(page.locator("#caption")).to_contain_text("it still needs an answer")
    assert [(one["q0"], one["q1"]) for one in stored(study)] == list(typed.values())


def test_a_doubled_letter_answers_one_question(page):
    begin(page, rubric({"kind": "yes_no"}, {"kind": "yes_no"}))
    pause(page)
    press(page, "y", "y")
    assert chosen(page) == ["Yes"]
    pause(page)
    press(page, "y")
    assert chosen(page) == ["Yes", "Yes"]


def test_a_reviewer_removes_a_reported_check_and_reads_a_note_again(person, assert_accessible):
    page, study = person.page, make_study(items=1)
    tie = give_votes(study, "i0", RIGHT, HEDGED, OFF_TOPIC)
    check_from_item(tie, WRONG)
    check = study.items.get(kind="check")
    check.leases.create(
        study=study, annotator=make_annotator(study), state="broken", expires_at=study.created_at
    )
    owner = make_user(study=study)
    page.goto(f"/studies/s/review/{tie.pk}/")
    page.get_by_label("Username").fill(owner.username)
    page.get_by_label("Password").fill("a long test password")
    person.follow("Sign in")
    page.get_by_label("Why?").fill("The source agrees.")
    person.follow("Hedging")
    person.sees("This is a hidden check")
    person.follow("Remove the check")
    person.sees("The check is removed")
    page.goto(f"/studies/s/review/{tie.pk}/")
    person.sees("Note: The source agrees.")
    assert_accessible(page)
