"""Nobody on Prolific is paid twice, more than they earned, or not at all."""

import random
from datetime import timedelta
from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from annotation.actions.annotators import set_excluded
from annotation.actions.studies import change_study, set_status
from annotation.crowd.pay.account import is_settled
from annotation.crowd.prolific.client import RefusedError
from annotation.crowd.prolific.record import turn
from annotation.models import Bonus, ProlificStudy, Submission
from jobs.actions import resume
from tests.annotation.crowd.people import API, Participant, publish
from tests.browsing import Page, form_on
from tests.factories import make_study, signed_in_client

pytestmark = pytest.mark.django_db
PAGE = "/studies/s/crowd/prolific/"


@pytest.fixture
def study(prolific):
    return make_study(items=12)


@pytest.fixture
def owner(admin):
    return signed_in_client(admin)


@pytest.fixture
def join(prolific, published):
    return lambda name="p1": Participant(prolific, published, name).qualify()


@pytest.fixture
def approve(api, run_jobs, follow):
    def approve(**body):
        follow()
        api.post(f"{API}/submissions/approve", body, format="json")
        return run_jobs()[-1]

    return approve


@pytest.fixture
def pay_owed(api, run_jobs):
    def pay_owed():
        api.post(f"{API}/bonuses/owed")
        planned = Bonus.objects.filter(state="planned").values_list("cents", flat=True)
        api.post(f"{API}/bonuses/pay", {"cents": sum(planned)})
        return run_jobs()

    return pay_owed


@pytest.fixture
def sheet(api):
    def sheet(*columns):
        rows = api.get("/api/v1/studies/s/payments").json()["results"]
        return [tuple(row[column] for column in columns) for row in rows]

    return sheet


def leave(person, follow, status="RETURNED"):
    person.prolific.decide(person.submission, status)
    follow()


def test_whoever_comes_back_after_a_bonus_gets_the_rest_and_not_the_reward(
    prolific, published, join, follow, approve, pay_owed, sheet, owner
):
    leave(join().work(4), follow)
    pay_owed()
    again = join().work(6).finish()
    assert "You are due 1.20 USD" in again.end and published.completion_code not in again.end
    prolific.complete(again.submission, f"?cc={published.completion_code}")
    approve()
    named = approve(submissions=[Submission.objects.latest("pk").pk])
    assert "p1 is due 1.20, which is less than the reward of 2.00" in named.result["message"]
    assert prolific.books() == {"p1": 80}

    assert "1 submission needs your decision" in owner.get(PAGE).text
    form_on(owner, PAGE, "Ask for a return").send("Ask for a return")
    assert prolific.return_requests.total() == 1
    leave(again, follow)
    pay_owed()
    assert prolific.books() == {"p1": 200}
    assert sheet("earned", "paid", "to_pay") == [("2.00", "2.00", "0.00")]


def test_a_bonus_planned_before_they_came_back_gives_way_to_the_reward(
    prolific, api, join, follow, approve, pay_owed
):
    leave(join().work(4), follow)
    api.post(f"{API}/bonuses/owed")
    join().work(6).finish()
    approve()
    assert "has changed since its bonus was planned" in pay_owed()[0].error
    assert (prolific.books(), Bonus.objects.count()) == ({"p1": 200}, 0)


def test_two_submissions_of_one_person_get_one_reward(prolific, join, approve):
    join().work(10).finish()
    join().finish()
    approve(submissions=list(Submission.objects.values_list("pk", flat=True)))
    assert prolific.books() == {"p1": 200}


@pytest.mark.parametrize("way", ["skip", "flag", "pause"])
def test_one_vote_earns_one_votes_pay(prolific, published, join, follow, approve, pay_owed, way):
    person = join().work(1)
    if way == "pause":
        person.client.post(f"{person.home}finish/")
        set_status(published, "paused")
    while ids := person.ids():
        person.put(ids[0], way)
    assert published.completion_code not in person.finish().end
    assert "The 0.20 USD that you are due is then paid as a bonus" in person.end
    prolific.complete(person.submission, f"?cc={published.completion_code}")
    approve()
    assert published.completion_code not in person.client.get(person.home).text
    leave(person, follow)
    pay_owed()
    assert prolific.books() == {"p1": 20}


def test_whoever_the_study_has_no_more_for_earns_the_reward(
    prolific, published, join, approve, sheet
):
    person = join().work(3)
    set_status(published, "closed")
    assert "You have earned 2.00 USD" in person.finish().end
    approve()
    assert prolific.books() == {"p1": 200}
    assert sheet("earned", "paid") == [("2.00", "2.00")]


def test_a_share_that_does_not_divide_the_reward_earns_all_of_it(
    prolific, study, api, run_jobs, approve
):
    publish(api, run_jobs, items_each=300)
    study.refresh_from_db()
    person = Participant(prolific, study, "p1").qualify()
    study.annotators.update(votes_cast=299)
    person.work(1).finish()
    assert study.annotators.get().earned == Decimal("1.98")
    approve()
    assert prolific.books() == {"p1": 200}


def test_whoever_timed_out_is_told_so_and_gets_no_code(published, join, follow):
    person = join().work(3)
    leave(person, follow, "TIMED-OUT")
    end = person.client.get(person.home).text
    assert "has ended" in end and "The 0.60 USD that you are due" in end
    assert published.completion_code not in end and "Thank you" not in end


@pytest.mark.parametrize("status", ["TIMED-OUT", "RETURNED"])
def test_a_place_that_ended_unnoticed_earns_no_reward_when_the_work_runs_out(
    prolific, published, join, pay_owed, status
):
    person = join().work(1)
    prolific.decide(person.submission, status)
    set_status(published, "closed")
    end = person.client.post(f"{person.home}finish/", follow=True).text
    assert "The 0.20 USD that you are due" in end and published.completion_code not in end
    pay_owed()
    assert prolific.books() == {"p1": 20}


def test_the_code_does_not_wait_for_prolific_to_answer(prolific, published, join):
    person = join().work(10)
    prolific.faults = [("GET /api/v1/submissions/", "503")] * 3
    assert published.completion_code in person.finish().end
    assert not prolific.faults


@pytest.mark.parametrize(("votes", "cents"), [(1, 20), (10, 200)])
def test_being_excluded_neither_adds_to_pay_nor_takes_from_it(
    prolific, published, join, follow, approve, pay_owed, votes, cents
):
    person = join().work(votes)
    set_excluded(published.annotators.get(), True)
    assert (published.completion_code in person.finish().end) == (votes == 10)
    approve()
    if person.submission["status"] != "APPROVED":
        leave(person, follow)
    pay_owed()
    assert prolific.books() == {"p1": cents}


def test_an_upgrade_promises_the_reward_where_a_connected_study_had_no_limit(
    prolific, published, join, follow, approve
):
    """Release 0.1 gave these three the code, and the study no terms."""
    for name in ("whole", "one", "excluded"):
        prolific.complete(join(name).submission, f"?cc={published.completion_code}")
    follow()
    change_study(published, item_limit=None, pay_per_vote=0)
    published.annotators.update(votes_cast=1)
    published.annotators.filter(name="whole").update(votes_cast=50)
    published.annotators.filter(name="excluded").update(excluded=True)
    migration = import_module("annotation.migrations.0007_accounts")
    migration.open_accounts(apps, connection.schema_editor())
    approve()
    assert prolific.books() == {"whole": 200}


def test_skip_then_undo_does_not_pass_the_limit(published, join, sheet):
    person = join().work(9)
    [skipped] = person.ids()
    person.put(skipped, "skip")
    [instead] = person.ids()
    assert person.vote(skipped).status_code == 200
    assert person.next()["reason"] == "limit"
    assert not published.leases.filter(state="held").exists()
    assert "your share of 10 items" in person.vote(instead).json()["detail"]
    assert person.vote(skipped).status_code == 200
    assert sheet("votes", "earned") == [(10, "2.00")]


@pytest.mark.parametrize("where", ["here", "on Prolific"])
@pytest.mark.parametrize("form", [0, -1])
def test_an_older_approve_button_does_not_pay_whoever_was_asked_for_a_return(
    prolific, join, follow, api, owner, run_jobs, where, form
):
    person = join().work(10).finish()
    follow()
    older = [one for one in Page(owner.get(PAGE)).forms if one.button("Approve")][form]
    if where == "here":
        api.post(f"{API}/submissions/{Submission.objects.get().pk}/return", {"reason": "Sorry."})
    else:
        person.submission["return_requested"] = "2027-01-01T11:00:00Z"
    older.send("Approve")
    run_jobs()
    assert not prolific.books()
    assert "Not approved: p1 was asked for a return." in owner.get(PAGE).text
    form_on(owner, PAGE, "Approve anyway").send("Approve anyway")
    run_jobs()
    assert prolific.books() == {"p1": 200}


def test_an_approved_stranger_is_in_the_spend(prolific, published, follow, approve, api, sheet):
    prolific.complete(Participant(prolific, published, "p1").submission, "?cc=NOCODE")
    follow()
    ids = [Submission.objects.get().pk]
    approve(submissions=ids, extra_cents=199)
    assert sheet("name") == []
    approve(submissions=ids, extra_cents=200)
    assert api.get("/api/v1/studies/s/pace").json()["spend"] == "2.00"
    assert sheet("name", "earned", "paid") == [("p1", "0.00", "2.00")]


@pytest.mark.parametrize(("status", "to_pay"), [("REJECTED", "1.60"), ("SCREENED OUT", "1.35")])
def test_every_end_of_a_submission_leaves_the_rest_to_pay(
    prolific, published, join, follow, pay_owed, sheet, api, status, to_pay
):
    [remote] = prolific.studies.values()
    action = {"action": "FIXED_SCREEN_OUT_PAYMENT", "fixed_screen_out_reward": 25, "slots": 5}
    remote["completion_codes"].append({"code": "OUT", "actions": [action]})
    leave(join().work(8), follow, status)
    api.post(f"{API}/transition", {"action": "stop"})
    assert (sheet("to_pay"), is_settled(published)) == ([(to_pay,)], False)
    pay_owed()
    assert (prolific.books(), is_settled(published)) == ({"p1": 160}, True)


def test_a_partial_approval_is_topped_up_once_its_amount_is_known(
    prolific, join, follow, pay_owed, sheet, owner
):
    leave(join().work(8), follow, "PARTIALLY APPROVED")
    assert sheet("to_pay") == [("1.60",)] and sheet("note") != [("",)]
    assert not pay_owed()
    assert "under 2.00" in form_on(owner, PAGE, "Save").send("Save", amount="100").text
    form_on(owner, PAGE, "Save").send("Save", amount="1.00")
    assert sheet("to_pay", "note") == [("0.60", "")]
    pay_owed()
    assert prolific.books() == {"p1": 160}


def test_a_bonus_that_was_discarded_can_be_planned_again_beside_a_later_one(
    prolific, join, follow, pay_owed, api
):
    leave(join().work(8), follow, "PARTIALLY APPROVED")
    for cents in (120, 100):
        api.put(f"{API}/submissions/{Submission.objects.get().pk}/part", {"cents": cents})
        api.post(f"{API}/bonuses/owed")
    prolific.faults = [("/pay/", None), ("/pay/", "400")]
    pay_owed()
    api.delete(f"{API}/bonuses")
    pay_owed()
    assert prolific.books() == {"p1": 160}


def test_no_reward_follows_a_partial_approval_of_unknown_size(prolific, join, follow, approve):
    leave(join().work(4), follow, "PARTIALLY APPROVED")
    join().work(6).finish()
    named = approve(submissions=[Submission.objects.latest("pk").pk])
    assert "Say how much first" in named.result["message"]
    assert prolific.books() == {"p1": 100}


def test_a_planned_bonus_is_promised_and_not_paid(join, follow, api, sheet):
    leave(join().work(3), follow)
    api.post(f"{API}/bonuses/owed")
    gift = {"cents": 100, "reason": "Thanks", "submissions": [Submission.objects.get().pk]}
    api.post(f"{API}/bonuses/gift", gift)
    assert sheet("prolific_bonuses", "paid", "promised", "to_pay") == [
        ("0.00", "0.00", "1.60", "0.60")
    ]
    pace = api.get("/api/v1/studies/s/pace").json()
    assert (pace["spend"], pace["paid"]) == ("0.60", "0.00")


def test_a_bonus_paid_on_prolifics_site_is_not_paid_again(prolific, join, follow, pay_owed, sheet):
    person = join().work(5)
    leave(person, follow)
    person.submission["bonus_payments"].append(50)
    pay_owed()
    assert sheet("paid", "to_pay") == [("0.50", "0.50")]
    pay_owed()
    assert prolific.books() == {"p1": 100}
    assert sheet("paid", "to_pay") == [("1.00", "0.00")]


def test_refresh_takes_a_bonus_from_prolifics_site_off_the_sheet(
    join, follow, owner, run_jobs, sheet
):
    person = join().work(5)
    leave(person, follow)
    person.submission["bonus_payments"].append(100)
    form_on(owner, PAGE, "Refresh").send("Refresh")
    run_jobs()
    assert sheet("paid", "to_pay") == [("1.00", "0.00")]


def test_a_raise_after_approval_is_paid_as_a_bonus(prolific, published, join, approve, pay_owed):
    join().work(10).finish()
    approve()
    change_study(published, pay_per_vote=Decimal("0.25"))
    pay_owed()
    assert prolific.books() == {"p1": 250}


@pytest.mark.parametrize(("fault", "asked"), [("503", 0), ("unheard", 0), ("500", 1), ("lost", 1)])
def test_a_return_is_on_record_only_if_prolific_has_it(prolific, join, follow, owner, fault, asked):
    join().work(10).finish()
    follow()
    prolific.faults = [("/request-return/", fault)]
    form = form_on(owner, PAGE, "Ask for a return")
    page = form.send("Ask for a return", reason="Sorry.").text
    assert ("Return asked" in page, "was not asked" in page) == (asked, not asked)
    assert "Return asked" in form.send("Ask for a return", reason="Sorry!").text
    assert prolific.return_requests.total() == 1


def test_a_failed_approval_shows_on_the_page_until_one_succeeds(
    prolific, join, follow, owner, run_jobs
):
    join().work(10).finish()
    follow()
    prolific.faults = [("/transition/", "503")] * 7
    for fails in (True, False):
        form_on(owner, PAGE, "Approve 1").send("Approve 1")
        run_jobs()
        assert ("Prolific failed with status 503" in owner.get(PAGE).text) == fails
    assert prolific.books() == {"p1": 200}


def test_trying_again_after_discarding_says_that_nothing_was_paid(
    prolific, join, follow, pay_owed, api, run_jobs
):
    leave(join().work(3), follow)
    prolific.faults = [("/pay/", "400")]
    [job] = pay_owed()
    api.delete(f"{API}/bonuses")
    resume(job)
    assert run_jobs()[0].error == "Bonuses paid: 0. Discarded, and not paid: 1."
    assert not prolific.books()


def test_an_older_page_pays_no_other_bonus_of_the_same_sum(join, approve, api, owner):
    join().work(10).finish()
    approve()
    api.post(f"{API}/bonuses/gift", {"cents": 100, "reason": "One"})
    older = form_on(owner, PAGE, "Pay 1.00")
    api.delete(f"{API}/bonuses")
    api.post(f"{API}/bonuses/gift", {"cents": 100, "reason": "Another"})
    for button in ("Pay 1.00", "Discard"):
        assert "out of date" in older.send(button).text
    assert Bonus.objects.get().state == "planned"


def test_steps_take_turns_and_one_that_lost_its_turn_sends_nothing(
    prolific, published, join, follow, api, approve
):
    person = join().work(10).finish()
    follow()
    with turn(published) as slow:
        url = f"{API}/submissions/{Submission.objects.get().pk}/return"
        assert "Another step is under way" in api.post(url, {"reason": "Sorry."}).text
        ProlificStudy.objects.update(held_until=timezone.now() - timedelta(seconds=1))
        assert api.post(url, {"reason": "Sorry."}).status_code == 204
        with pytest.raises(RefusedError, match="another took over"):
            slow.approve(person.submission["id"])
    assert not prolific.books()


@pytest.mark.parametrize("seed", [1, 2])
def test_the_sheet_equals_the_books_whatever_fails(
    prolific, published, join, follow, api, run_jobs, pay_owed, sheet, monkeypatch, seed
):
    monkeypatch.setattr("annotation.crowd.prolific.bonuses.PATIENCE", timedelta(0))
    rng, people = random.Random(seed), [join(name).work(2) for name in "abc"]
    prolific.random.seed(seed)

    def settle():
        api.post(f"{API}/submissions")
        run_jobs()
        api.post(f"{API}/submissions/approve")
        api.post(f"{API}/bonuses/unpaid")
        run_jobs()
        pay_owed()
        books = prolific.books()
        assert all(books[name] <= 100 * Decimal(due) for name, due in sheet("name", "earned"))

    for _ in range(4):
        for at, person in enumerate(people):
            votes = published.annotators.get(name=person.name).votes_cast
            if person.submission["status"] == "ACTIVE":
                person.work(min(10 - votes, rng.choice([3, 8])))
                if rng.random() < 0.5:
                    person.finish()
                else:
                    prolific.decide(person.submission, "RETURNED")
            elif person.submission["status"] == "RETURNED":
                people[at] = join(person.name)
        prolific.fault_rate = 0.6
        settle()
        prolific.fault_rate = 0
    for person in people:
        if person.submission["status"] == "ACTIVE" or person.submission["entered_code"] == "NOCODE":
            prolific.decide(person.submission, "RETURNED")
    settle()
    settle()
    for name, earned, paid in sheet("name", "earned", "paid"):
        assert 100 * Decimal(earned) == 100 * Decimal(paid) == prolific.books()[name] > 0
