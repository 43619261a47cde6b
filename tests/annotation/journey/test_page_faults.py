"""The annotation page under the faults that lose or double votes in other tools."""

import pytest
from playwright.sync_api import expect

from annotation.actions.studies import change_study, set_status
from annotation.models import EarlierVote, Lease
from annotation.queue.opaque import item_id_of
from tests.annotating import (
    answer,
    begin,
    chosen,
    hold,
    not_in_firefox,
    pause,
    press,
    shown_fields,
    shown_item,
    stored,
    vote_on_batch,
    wait_until_saved,
)
from tests.factories import HEDGED, RIGHT, WRONG, Voter, make_annotator, make_study

pytestmark = pytest.mark.browser

VOTES = "**/vote"


def test_a_vote_is_not_called_saved_until_the_server_says_so(page):
    study, _ = begin(page)
    vote = hold(page, VOTES)
    first = shown_item(page)
    answer(page, study, RIGHT)

    assert shown_item(page) != first
    expect(page.locator("#saving")).to_have_text("Saving…")
    expect(page.locator("#count")).to_have_text("0 done")
    vote().continue_()
    wait_until_saved(page)
    expect(page.locator("#count")).to_have_text("1 done")


def test_votes_cast_offline_survive_a_closed_tab(page):
    study, _ = begin(page)
    context = page.context
    context.set_offline(True)
    answer(page, study, RIGHT)
    answer(page, study, WRONG)
    expect(page.locator("#saving")).to_have_text("2 not saved")
    page.get_by_role("button", name="Finish").click()
    expect(page.locator("#notices")).to_contain_text("kept on this device")
    third = shown_item(page)
    page.close()
    context.set_offline(False)
    assert stored(study) == []

    page = context.new_page()
    page.goto("/annotate/s/")
    wait_until_saved(page)
    assert stored(study) == [RIGHT, WRONG]
    assert shown_item(page) == third


def test_a_page_from_a_proxy_or_hotspot_is_no_acknowledgement(page):
    study, _ = begin(page)
    statuses = [200, 404, 502]
    for count in (1, 2, 3):
        page.route(VOTES, lambda r: r.fulfill(status=statuses.pop(), body="<h1>Hi</h1>"), times=1)
        answer(page, study, RIGHT)
        expect(page.locator("#count")).to_have_text(f"{count} done")
    assert (stored(study), statuses) == ([RIGHT] * 3, [])


def test_a_vote_that_breaks_the_server_holds_up_no_other(page, browser_errors):
    study, _ = begin(page)
    page.route(f"**/{shown_item(page)}/vote", lambda route: route.fulfill(status=500))
    answer(page, study, RIGHT)
    answer(page, study, WRONG)
    expect(page.locator("#count")).to_have_text("1 done")
    expect(page.locator("#saving")).to_have_text("1 not saved")
    page.unroute_all()
    wait_until_saved(page)
    assert stored(study) == [WRONG, RIGHT]
    browser_errors[:] = [error for error in browser_errors if not error.startswith("500")]


@not_in_firefox
def test_a_vote_whose_reply_was_lost_is_stored_once(page):
    study, annotator = begin(page)
    page.route(VOTES, lambda route: route.fetch() and route.abort(), times=1)
    answer(page, study, RIGHT)
    wait_until_saved(page)
    annotator.refresh_from_db()
    assert (stored(study), annotator.votes_cast) == ([RIGHT], 1)


def test_votes_wait_for_their_own_author_to_sign_in_again(page):
    study, author = begin(page)
    page.context.clear_cookies()
    answer(page, study, RIGHT)
    expect(page.locator("#notices")).to_contain_text("Open your link again")

    # Somebody else, on the same browser, holds the very same item.
    other_tab = page.context.new_page()
    begin(other_tab, study)
    with page.expect_response(VOTES) as sent:
        page.evaluate("dispatchEvent(new Event('online'))")
    assert sent.value.status == 403
    assert stored(study) == []

    other_tab.goto(f"/join/{author.token}")
    wait_until_saved(page)
    assert study.votes.get().annotator == author


def test_a_restart_loses_no_vote_and_no_place(new_page, served_site):
    page = new_page(base_url=served_site.url)
    study, _ = begin(page, make_study(items=7, batch_size=4))
    vote_on_batch(page, study, RIGHT, 2)
    served_site.kill()
    answer(page, study, WRONG)
    expect(page.locator("#saving")).to_have_text("1 not saved")
    served_site.start()
    vote_on_batch(page, study, HEDGED, 4)

    expect(page.get_by_role("heading", name="no more items")).to_be_visible()
    assert stored(study) == [RIGHT, RIGHT, WRONG, *[HEDGED] * 4]
    assert not EarlierVote.objects.exists()


def test_double_presses_two_tabs_and_the_back_button_give_one_vote_an_item(page):
    study, _ = begin(page)
    other_tab = page.context.new_page()
    other_tab.goto("/annotate/s/")
    first = shown_item(page)
    assert shown_item(other_tab) == first

    press(page, "1", "q")
    page.locator("#submit").dblclick()
    second = shown_item(page)
    expect(other_tab.locator("#sheet")).to_have_attribute("data-item", second)
    press(other_tab, "1", "e", "Enter", "Enter")
    wait_until_saved(other_tab)
    page.goto("/annotate/s/feedback/")
    page.go_back()

    assert shown_item(page) not in (first, second)
    assert dict(study.votes.values_list("item", "answer")) == {
        item_id_of(study, first): RIGHT,
        item_id_of(study, second): WRONG,
    }


def test_the_last_of_several_changes_of_mind_is_kept(page):
    study, _ = begin(page, make_study(task="rubric", items=[{"text": "a"}, {"text": "b"}]))
    press(page, "2", "y", "Enter", "4")
    wait_until_saved(page)
    press(page, "Backspace")
    assert chosen(page) == ["2", "Yes"]
    press(page, "5", "Enter")
    wait_until_saved(page)
    page.reload()
    shown_item(page)
    assert chosen(page) == ["4"]  # The half-made answer to the second item is still there.
    press(page, "Backspace", "2", "Enter")
    wait_until_saved(page)

    vote = study.votes.get()
    assert vote.answer["helpfulness"] == 2
    assert [e.answer["helpfulness"] for e in vote.earlier.order_by("pk")] == [2, 5]


def test_typing_and_browser_shortcuts_change_no_choice(page):
    study, _ = begin(page, make_study(task="rubric", items=[{"text": "a"}]))
    press(page, "Control+1", "Meta+2", "Alt+3")
    assert chosen(page) == []
    press(page, "4", "1", "/")
    page.keyboard.type("1 2 3 - ! ?x")
    press(page, "Backspace", "Enter", "n", "Control+Enter")
    wait_until_saved(page)
    assert stored(study) == [
        {"helpfulness": 4, "safe": True, "problems": [], "comment": "1 2 3 - ! ?\nn"}
    ]


def test_keys_work_on_other_layouts_and_nothing_incomplete_is_sent(page):
    study, _ = begin(page)
    assert chosen(page) == []
    sheet = page.locator("#sheet")
    sheet.dispatch_event("keydown", {"key": "&", "code": "Digit1"})
    press(page, "Enter")
    expect(page.locator("#hint")).to_have_text("Still to answer: Is it right?")
    sheet.dispatch_event("keydown", {"key": "й", "code": "KeyQ"})
    assert chosen(page) == ["Confident", "Right"]
    press(page, "4", "Enter")
    wait_until_saved(page)
    assert stored(study) == [{"confidence": "OT", "correctness": None}]


def test_skip_and_broken_are_no_votes_and_can_be_undone(page, assert_accessible):
    study, _ = begin(page, make_study(items=2))
    press(page, "-", "!")
    assert_accessible(page)
    page.keyboard.type("garbled - 1")
    press(page, "Enter")
    expect(page.locator("#caption")).to_contain_text("You skipped this earlier")
    press(page, "-")
    expect(page.get_by_role("heading", name="no more items")).to_be_visible()
    assert sorted(Lease.objects.values_list("state", "note")) == [
        ("broken", "garbled - 1"),
        ("skipped", ""),
    ]
    press(page, "Backspace")
    pause(page)
    press(page, "Backspace", "1", "q", "Enter")
    wait_until_saved(page)
    assert study.votes.get().counted
    assert Lease.objects.get().state == "skipped"


@not_in_firefox
def test_the_next_batch_is_loaded_before_this_one_ends(page):
    study, _ = begin(page, make_study(items=12, batch_size=5))
    # The worst order: the request for more overtakes the second vote, and its reply comes last.
    first = hold(page, f"**/{shown_item(page)}/vote")
    answer(page, study, RIGHT)
    second, more = hold(page, f"**/{shown_item(page)}/vote"), hold(page, "**/next")
    answer(page, study, RIGHT)
    first().continue_()
    too_early = more().fetch()
    assert too_early.json()["items"] == []
    second().continue_()
    wait_until_saved(page)
    with page.expect_response(lambda r: r.url.endswith("/next") and r.json()["items"]):
        more().fulfill(response=too_early)
    page.context.set_offline(True)
    for _ in range(7):
        answer(page, study, RIGHT)
    assert shown_item(page)


@not_in_firefox
def test_the_item_on_show_stays_when_its_lease_has_gone_to_another(page):
    study, _ = begin(page, make_study(items=2, votes_per_item=1))
    first = shown_item(page)
    study.leases.update(expires_at=study.created_at)
    assert len(Voter(study).ids()) == 2
    with page.expect_response(lambda r: r.url.endswith("/next") and first in r.request.post_data):
        page.evaluate("dispatchEvent(new Event('focus'))")
    vote_on_batch(page, study, RIGHT, 1)
    assert study.votes.get().item_id == item_id_of(study, first)
    expect(page.get_by_role("heading", name="No item is free")).to_be_visible()


def test_an_undone_skip_that_reaches_the_limit_ends_the_work(page):
    study, _ = begin(page, make_study(items=3, item_limit=1))
    press(page, "-")
    shown_item(page)
    press(page, "Backspace", "1", "q", "Enter")
    expect(page.get_by_role("heading", name="You have done your share")).to_be_visible()
    assert stored(study) == [RIGHT]


def test_a_newcomer_is_told_when_others_hold_all_the_work(page):
    study = make_study(items=1, votes_per_item=1)
    holder = Voter(study)
    [item] = holder.ids()
    page.clock.install()
    page.goto(f"/join/{make_annotator(study).token}")
    expect(page.get_by_role("heading", name="No item is free")).to_be_visible()
    holder.put(item, "skip")
    page.clock.fast_forward(60_000)
    assert shown_item(page) == item


def test_the_annotator_hears_of_new_guidelines_and_of_a_refused_correction(page):
    study, _ = begin(page)
    change_study(study, guidelines="Be kind.")
    vote_on_batch(page, study, RIGHT, 1)
    expect(page.locator("#notices")).to_contain_text("The guidelines have changed")
    set_status(study, "closed")
    press(page, "Backspace", "e", "Enter")
    expect(page.locator("#saving")).to_have_text("Not saved")
    expect(page.locator("#notices")).to_contain_text("The study has closed")
    assert stored(study) == [RIGHT]


def test_votes_go_out_where_the_browser_blocks_storage(page):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    study, _ = begin(page)
    page.context.set_offline(True)
    answer(page, study, RIGHT)
    expect(page.locator("#notices")).to_contain_text("Keep this tab open")
    page.context.set_offline(False)
    wait_until_saved(page)
    assert stored(study) == [RIGHT]


def test_markup_in_an_item_or_the_guidelines_stays_text(page):
    text = "</script><img src=x onerror=alert(1)>"
    item = {"question": text, "gold_answers": [text], "answer": text}
    begin(page, make_study(items=[item], guidelines=f"{text} [a](javascript:alert(1))"))
    assert set(shown_fields(page).values()) == {text}
    press(page, "?")
    expect(page.locator("#help-dialog")).to_contain_text(text)
    assert page.locator("main img, #help-dialog a").count() == 0
