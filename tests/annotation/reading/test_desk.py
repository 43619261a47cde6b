"""Long items on the annotation page and the team's pages, by keyboard, mouse and touch."""

import pytest
from playwright.sync_api import expect

from annotation.actions.votes import NewVote, add_votes
from annotation.crowd.withdrawal.actions import erase
from reports import stored
from reports.document.html import to_html
from tests.annotating import PHONE, answer, begin, pause, press, shown_item, tap, wait_until_saved
from tests.factories import RIGHT, WRONG, make_study, make_user, signed_in_client

DESK = {"viewport": {"width": 1280, "height": 800}}
FILLER = "The shop opens at nine and has a garden. " * 40
ANSWER = f"😀 **Refunds** take 30 days [2]. Parcels go by rail.\n\n{FILLER}"
ITEM = {
    "context": [
        *({"role": role, "content": FILLER} for role in ("user", "assistant") * 4),
        {"role": "tool", "content": f"{FILLER} Found it."},
    ],
    "question": "How long do refunds take?",
    "answer": ANSWER,
    "sources": [FILLER * 2, {"title": "Terms", "text": f"{FILLER}Refunds take 14 days. {FILLER}"}],
}
QUESTIONS = [{"name": f"q{n}", "kind": "scale", "min": 1, "max": 5} for n in range(9)]
STUDIES = {
    "confidence": (ITEM, {}),
    "rubric": (ITEM, {"questions": QUESTIONS}),
    "compare": ({k: ITEM[k] for k in ("context", "sources")} | {"a": ANSWER, "b": FILLER}, {}),
    "topic": ({"text": ANSWER, "context": [FILLER] * 5}, {}),
    "distinct": ({"questions": ["How long?"], "answers": [ANSWER, FILLER] * 3}, {}),
}

IS_SEEN = """(element) => {
    const { left, top } = element.getBoundingClientRect();
    const hit = document.elementFromPoint(left + 12, top + 12);
    return element.contains(hit) || hit?.contains(element) && hit.matches(".line");
}"""


def long_study(task="confidence", items=1):
    item, config = STUDIES[task]
    return make_study(task, task, [item] * items, config=config, marks_and_comments=True)


def marked(page, kind):
    return "".join(page.locator(f".reader [data-marked~={kind}]").all_text_contents())


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_in_every_task_the_answer_and_the_options_are_in_view_together(new_page, screen):
    page = new_page(**screen)
    for task in STUDIES:
        begin(page, long_study(task))
        starts = page.locator(".field:is(.focus, .side) .passage:visible").all()
        options = page.locator("label.choice, .bin-button").all()
        options = options if task in ("confidence", "compare") else options[:1]
        seen = [one.evaluate(IS_SEEN) for one in (*starts, *options, page.locator("#submit"))]
        assert starts and all(seen), (task, seen)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_reading_and_marking_by_keyboard_survives_reload_offline_and_undo(
    new_page, assert_accessible
):
    page = new_page(**DESK, color_scheme="dark")
    study, _ = begin(page, long_study(items=2))
    first = shown_item(page)
    expect(page.locator(".older summary")).to_have_text("6 earlier turns")
    assert "Found it" not in page.locator(".thread").text_content()

    press(page, "ArrowRight")
    assert marked(page, "passage") == "Refunds take 14 days."
    expect(page.locator("[data-marked~=passage]").first).to_be_in_viewport()
    press(page, *["Shift+ArrowRight"] * 2, *["Shift+ArrowLeft"] * 1, "*", "=")
    expect(page.locator(".field.focus")).to_contain_text("**Refunds**")
    assert marked(page, "wrong") == "30"
    press(page, "=", "+")
    page.keyboard.type("It is 14 - not 30!\nSee 2.")
    assert_accessible(page)
    page.reload()
    assert (shown_item(page), marked(page, "wrong")) == (first, "30")

    page.context.set_offline(True)
    answer(page, study, WRONG)
    expect(page.locator("#sheet")).not_to_have_attribute("data-item", first)
    assert marked(page, "wrong") == ""
    page.context.set_offline(False)
    wait_until_saved(page)
    vote, start = study.votes.get(), ANSWER.index("30")
    assert vote.marks == [{"field": "answer", "start": start, "end": start + 2, "text": "30"}]
    assert (vote.answer, vote.comment) == (WRONG, "It is 14 - not 30!\nSee 2.")

    press(page, "Backspace", "ArrowRight", "*", "ArrowRight", "*", "Enter")
    wait_until_saved(page)
    vote.refresh_from_db()
    assert [mark["text"] for mark in vote.marks] == ["Parcels go by rail."]
    assert vote.comment.startswith("It is 14")


def test_the_next_item_is_drawn_ahead_and_follows_the_choice_of_raw_text(page):
    items = [{"question": "Which?", "answer": f"**Bold** {n}"} for n in range(3)]
    page.clock.install()
    study, _ = begin(page, make_study(items=items))
    answer(page, study, WRONG)
    wait_until_saved(page)
    page.clock.fast_forward(1000)
    page.evaluate(
        """() => {
            const make = document.createElement.bind(document);
            document.createElement = (tag) => ((window.drew ||= tag === "fieldset"), make(tag));
        }"""
    )
    press(page, "=")
    answer(page, study, RIGHT)
    expect(page.locator("#count")).to_have_text("2 done")
    expect(page.locator(".field.focus")).to_contain_text("**Bold**")
    assert page.evaluate("window.drew") is False


def test_on_a_phone_a_tap_shows_the_evidence_and_marks_a_sentence(new_page, assert_accessible):
    page = new_page(**PHONE)
    study, _ = begin(page, long_study())
    tap(page.locator(".field.focus strong"))
    expect(page.locator(".peek")).to_contain_text("Refunds take 14 days.")
    tap(page.get_by_role("button", name="Mark wrong"))
    tap(page.locator(".cite"))
    expect(page.locator(".source.cited [data-marked~=passage]").first).to_be_in_viewport()
    tap(page.get_by_role("button", name="Answer", exact=True))
    expect(page.locator(".field.focus strong")).to_be_in_viewport()
    assert_accessible(page)
    answer(page, study, RIGHT, touch=True)
    wait_until_saved(page)
    assert study.votes.get().marks[0]["text"] == "😀 **Refunds** take 30 days [2]."


def test_selected_words_of_one_answer_in_a_set_are_marked(new_page, assert_accessible):
    page = new_page(**DESK)
    study, _ = begin(page, long_study("distinct"))
    press(page, "1", "2")
    word = page.locator(".field.focus strong:visible").bounding_box()
    page.mouse.move(word["x"] + 1, word["y"] + 9)
    page.mouse.down()
    page.mouse.move(word["x"] + word["width"] - 1, word["y"] + 9, steps=3)
    page.mouse.up()
    pause(page)
    page.get_by_role("button", name="Mark wrong").click()
    assert_accessible(page)
    press(page, "1", "2", "1", "2", "Enter")
    wait_until_saved(page)
    mark = {"field": "answers", "index": 2, "start": 4, "end": 11, "text": "Refunds"}
    assert study.votes.get().marks == [mark]


def voted(task, given, field):
    study = long_study(task)
    item = study.items.get()
    marks = [{"field": field, "start": 19, "end": 26, "text": "30 days"}]
    marks[0] |= {"index": 0} if task == "distinct" else {}
    add_votes(
        study, [NewVote(item.pk, f"w{n}", given, marks=marks, comment="<b>14") for n in range(3)]
    )
    return study, item


def test_the_team_sees_marks_and_comments_on_the_item_in_review_and_in_the_report(
    new_page, assert_accessible
):
    study, item = voted("confidence", WRONG, "answer")
    page = new_page(make_user(study=study), **DESK)
    for address in (item.get_absolute_url(), f"/studies/{study.slug}/review/{item.pk}/"):
        page.goto(address)
        expect(page.locator(".reader strong").last).to_have_text("Refunds")
        assert marked(page, "wrong") == "30 days"
        expect(page.get_by_role("region", name="Votes")).to_contain_text("“<b>14”")
    assert_accessible(page)
    file = to_html(stored.fresh(study).document)
    assert "30 days</mark>" in file and "&lt;b&gt;14" in file and "<script" not in file


@pytest.mark.django_db
def test_after_a_withdrawal_only_a_snapshot_still_has_their_comment():
    study, _ = voted("confidence", WRONG, "answer")
    study.votes.filter(annotator__name="w0").update(comment="Call me")
    kept = stored.keep_snapshot(stored.fresh(study), "Kept")
    erase(study.annotators.get(name="w0"))
    stored.fresh(study)
    assert [one for one in study.reports.all() if "Call me" in str(one.document)] == [kept]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("task", "given", "field", "texts"),
    [("compare", {"choice": "B"}, "a", 2), ("distinct", {"count": 2}, "answers", 6)],
)
def test_the_list_behind_a_figure_shows_pairs_and_sets(task, given, field, texts):
    study, _ = voted(task, given, field)
    client = signed_in_client(make_user(study=study))
    key = next(iter(stored.fresh(study).selections))
    page = client.get(f"/studies/{study.slug}/report/answers/{key}/").text
    assert page.count("data-passage=") == texts and page.count("30 days</mark>") == 1


def test_an_answer_that_found_no_sources_is_not_judged_by_what_people_know(page):
    begin(page, make_study(items=[{"question": "When?", "answer": "At nine.", "sources": []}]))
    expect(page.locator(".reader [data-field=sources]")).to_have_text("Sources · 0(empty)")
    expect(page.locator(".reader [data-field=gold_answers]")).to_have_count(0)
