"""Takes a browser along the annotator's way, by keyboard or by touch."""

import json
import os
import time

import pytest
from playwright.sync_api import expect

from annotation.journey.onboarding import onboarding_items
from tests.factories import make_annotator, make_study

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 650}}

not_in_firefox = pytest.mark.skipif(
    "FIREFOX" in os.environ, reason="Playwright cannot tap, drop or read a request’s body there."
)

# As patient as the pages' other waits, for a busy machine.
expect.set_options(timeout=20_000)

# From its first use on, presses bear the time of a clock that only the test moves.
_A_SECOND_LATER = """() => {
    window.pressTime = (window.pressTime ?? performance.now()) + 1000;
    const stamp = { get: () => window.pressTime, configurable: true };
    Object.defineProperty(Event.prototype, "timeStamp", stamp);
}"""


def pause(page):
    """The next press is no double of the last. Until the next pause, all come at one moment."""
    page.evaluate(_A_SECOND_LATER)


def tap(control):
    pause(control.page)
    control.tap()


def begin(page, study=None):
    study = study or make_study(items=5)
    annotator = make_annotator(study)
    page.goto(f"/join/{annotator.token}")
    shown_item(page)
    return study, annotator


def stored(study):
    return list(study.votes.order_by("pk").values_list("answer", flat=True))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def chosen(page):
    return page.locator("label:has(:checked) strong").all_inner_texts()


def pass_onboarding(page, study, link, touch=False):
    """From an annotator's link to their first real item."""
    page.goto(link)
    activate(page.get_by_role("button", name="I agree to take part"), touch)
    activate(page.get_by_role("link", name="Take the test"), touch)
    take_test(page, study, [example.answer for example in onboarding_items(study)], touch)
    page.wait_for_url(f"**/annotate/{study.slug}/")
    shown_item(page)


def take_test(page, study, answers, touch=False):
    for one in answers:
        answer(page, study, one, touch)
    activate(page.get_by_role("button", name="Check my answers"), touch)


def vote_on_batch(page, study, choose, count):
    """Vote on `count` items. `choose` is an answer, or makes one from the shown fields' texts."""
    for _ in range(count):
        shown_item(page)
        answer(page, study, choose(shown_fields(page)) if callable(choose) else choose)
    wait_until_saved(page)


def hold(page, address):
    """Stops the next request to `address`. Call what this returns to wait for it, and get it."""
    held = []
    page.route(address, lambda route: route.fallback() if held else held.append(route))

    def caught():
        deadline = time.monotonic() + 20
        while not held:
            assert time.monotonic() < deadline, f"No request to {address} was made."
            page.wait_for_timeout(5)
        return held[0]

    return caught


def wait_until_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def shown_item(page):
    """Waits for an item, and returns its opaque id."""
    return page.locator("#sheet[data-item]").get_attribute("data-item")


def shown_fields(page):
    return page.locator("[data-field]").evaluate_all(
        "all => Object.fromEntries(all.map(f => [f.dataset.field, f.lastChild.textContent]))"
    )


def activate(control, touch=False):
    control.evaluate(_A_SECOND_LATER)
    control.tap() if touch else control.press("Enter")


def answer(page, study, values, touch=False):
    """Give an answer to the item on show, as the page shows it, and submit it."""
    shown_item(page)
    task = study.task_type
    {"standard": _standard, "topic": _topic, "distinct": _distinct}[task.widget](
        page, task, values, touch
    )
    key = "Control+Enter" if page.locator("textarea:focus").count() else "Enter"
    tap(page.locator("#submit")) if touch else page.keyboard.press(key)


def _choose(page, group, title, touch):
    option = group.locator(
        f"label:has(strong:text-is({json.dumps(title, ensure_ascii=False)})) input"
    )
    tap(option) if touch else page.keyboard.press(option.get_attribute("aria-keyshortcuts"))


def _standard(page, task, values, touch):
    for question in task.questions:
        value = values.get(question.name)
        if value in (None, []):
            continue
        group = page.locator(f"fieldset[name={question.name}]")
        if question.kind == "text":
            tap(group.locator("textarea")) if touch else page.keyboard.press("/")
            page.keyboard.type(value)
            continue
        while not touch and "waiting" in group.get_attribute("class"):
            page.keyboard.press("ArrowDown")
        for one in value if question.is_list else [value]:
            _choose(page, group, question.in_words(one), touch)


def _topic(page, task, values, touch):
    for depth, node in enumerate(task.taxonomy.path(values.get("subtopic") or values["topic"])):
        _choose(page, page.locator("#sheet fieldset").nth(depth), node.name, touch)
    if values.get("proposal"):
        if touch:
            tap(page.get_by_label("Propose a name"))
        page.keyboard.type(values["proposal"])


def _distinct(page, task, values, touch):
    for group in values["clusters"]:
        tap(page.locator(f"#group-{group}")) if touch else page.keyboard.press(str(group + 1))
