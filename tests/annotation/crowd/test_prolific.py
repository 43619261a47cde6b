from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from annotation.actions.annotators import set_excluded
from annotation.crowd.prolific.client import Prolific
from annotation.models import Bonus, Submission
from jobs.actions import resume
from jobs.models import Job
from tests.annotation.crowd.people import API, OFFER, Participant, publish
from tests.factories import api_client, make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db


@pytest.fixture
def study(prolific):
    return make_study(items=20)


@pytest.fixture
def approved(prolific, published, api, run_jobs, follow):
    person = Participant(prolific, published, "p1").qualify().work(10).finish()
    follow()
    api.post(f"{API}/submissions/approve")
    run_jobs()
    assert api.post(f"{API}/bonuses/gift", {"cents": 150, "reason": "Thanks"}).status_code == 204
    return person


def test_the_page_shows_the_cost_and_publishes_only_on_confirmation(
    prolific, study, admin, run_jobs
):
    page, url = signed_in_client(admin), "/studies/s/crowd/prolific/publish/"
    terms = OFFER | {"reward": "2.00"}
    assert "This will cost <strong>8.00</strong>" in page.post(url, terms).text
    assert not prolific.studies
    for _ in range(2):
        page.post(url, terms | {"cost_cents": 800})
    assert [job.status for job in run_jobs()] == ["done"]
    [remote] = prolific.studies.values()
    assert (remote["status"], remote["reward"]) == ("ACTIVE", 200)
    study.refresh_from_db()
    assert (study.item_limit, float(study.pay_per_vote), study.hourly_rate) == (10, 0.2, 12)


def test_a_cost_that_was_not_confirmed_publishes_nothing(prolific, study, api, run_jobs):
    api.post(f"{API}/publish", OFFER | {"cost_cents": 600})
    assert "Prolific now asks 8.00, not the 6.00" in run_jobs()[0].error
    assert not prolific.studies


def test_prolifics_reason_is_passed_on(study, api, run_jobs):
    assert "reward: The hourly rate is under" in publish(api, run_jobs, reward_cents=50).error


def test_lost_replies_publish_one_study(prolific, study, api, run_jobs):
    prolific.faults = [("/studies/", "lost"), ("/transition/", "lost")]
    assert publish(api, run_jobs).status == "done"
    assert sorted(s["status"] for s in prolific.studies.values()) == ["ACTIVE", "UNPUBLISHED"]


def test_owning_a_study_does_not_give_the_sites_money(study):
    owner = make_user("bo", study)
    assert api_client(owner).post(f"{API}/publish", OFFER | {"cost_cents": 800}).status_code == 403
    assert signed_in_client(owner).post("/studies/s/crowd/prolific/act/").status_code == 403


def test_pausing_twice_is_harmless(published, api):
    statuses = [api.post(f"{API}/transition", {"action": "pause"}).json()["status"] for _ in "ab"]
    assert statuses == ["PAUSED", "PAUSED"]


def test_arrivals_are_checked_with_prolific(prolific, published):
    person = Participant(prolific, published, "p1")
    forged = [
        person.link.replace("PROLIFIC_PID=p1", "PROLIFIC_PID=p2"),
        person.link.replace(person.submission["id"], "f" * 24),
        person.link.replace(person.submission["study_id"], "f" * 24),
    ]
    assert [Client().get(link).status_code for link in forged] == [403] * 3
    assert Client().get(person.link.partition("?")[0]).status_code == 400
    person.submission["status"] = "RETURNED"
    assert "has ended on Prolific" in person.arrive().text
    assert not published.annotators.exists()


def test_the_side_door_leads_to_consent(prolific, published):
    person = Participant(prolific, published, "p1")
    person.arrive()
    assert "I agree to take part" in person.client.get(person.home).text
    assert person.client.get(f"{person.home}test/").url == person.home
    assert person.client.post(f"{person.base}/next").status_code == 403


def test_the_same_visit_in_another_browser_is_the_same_annotator(prolific, published):
    person = Participant(prolific, published, "p1").qualify().work(2)
    person.client = Client()
    person.arrive()
    assert person.next()["progress"]["votes"] == 2


def test_without_a_token_a_participant_id_alone_opens_nothing(prolific, published, monkeypatch):
    monkeypatch.delenv("PROLIFIC_TOKEN")
    person = Participant(prolific, published, "p1").qualify()
    assert "already" in Client().get(person.link.replace(person.submission["id"], "f" * 24)).text
    assert len(person.ids()) == 9


def test_whoever_leaves_gives_back_their_items_and_is_paid_for_the_rest(
    prolific, published, api, run_jobs, follow
):
    person = Participant(prolific, published, "p1").qualify().work(3)
    assert api.post(f"{API}/bonuses/owed").status_code == 400
    person.submission["status"] = "TIMED-OUT"
    follow()
    assert not published.leases.filter(state="held").exists()
    assert [api.post(f"{API}/bonuses/owed").status_code for _ in "ab"] == [204, 400]
    api.post(f"{API}/bonuses/pay", {"cents": 60})
    run_jobs()
    assert person.paid == (0, [60])


def test_an_excluded_annotator_is_paid_and_a_stranger_with_the_code_is_not(
    prolific, published, api, run_jobs, follow
):
    person = Participant(prolific, published, "p1").qualify().work(10).finish()
    set_excluded(published.annotators.get(), True)
    stranger = Participant(prolific, published, "p2")
    prolific.complete(stranger.submission, f"?cc={published.completion_code}")
    follow()
    api.post(f"{API}/submissions/approve")
    run_jobs()
    assert (person.paid, stranger.paid) == ((200, []), (0, []))
    url = f"{API}/submissions/{Submission.objects.get(participant='p2').pk}/return"
    for _ in range(2):
        api.post(url, {"reason": "You never reached the study."})
    assert sum(prolific.return_requests.values()) == 1


def test_a_return_asked_for_on_prolific_is_not_approved_with_the_rest(
    prolific, published, api, run_jobs, follow
):
    people = [Participant(prolific, published, p).qualify().work(10).finish() for p in ("p1", "p2")]
    people[0].submission["return_requested"] = "2027-01-01T11:00:00Z"
    follow()
    api.post(f"{API}/submissions/approve")
    run_jobs()
    assert [person.paid for person in people] == [(0, []), (200, [])]


@pytest.mark.parametrize("fault", ["429", "500", "lost", "stalled"])
@pytest.mark.parametrize("call", ["/submissions/bonus-payments/", "/pay/"])
def test_a_bonus_is_paid_once_whatever_fails(prolific, approved, api, run_jobs, call, fault):
    prolific.faults = [(call, fault)]
    for _ in range(2):
        api.post(f"{API}/bonuses/gift", {"cents": 150, "reason": "Thanks"})
        api.post(f"{API}/bonuses/pay", {"cents": 150})
        run_jobs()
    assert not prolific.faults
    assert approved.paid == (200, [150])
    assert Bonus.objects.get().state == "paid"


def test_a_crash_just_after_paying_does_not_pay_again(approved, api, run_jobs, monkeypatch):
    pay = Prolific.pay_bonuses
    monkeypatch.setattr(Prolific, "pay_bonuses", lambda *given: (pay(*given), 1 / 0))
    api.post(f"{API}/bonuses/pay", {"cents": 150})
    with pytest.raises(ZeroDivisionError):
        run_jobs()
    resume(Job.objects.get(kind="prolific-bonuses"))
    run_jobs()
    assert approved.paid == (200, [150])
    assert Bonus.objects.get().state == "paid"


def test_a_bonus_that_never_arrived_waits_for_a_person(prolific, approved, api, run_jobs):
    prolific.faults = [("/pay/", "unheard")]
    api.post(f"{API}/bonuses/pay", {"cents": 150})
    assert "yet to confirm: 1" in run_jobs()[0].result["message"]
    assert api.post(f"{API}/bonuses/pay", {"cents": 150}).status_code == 400
    assert api.post(f"{API}/bonuses/unpaid").status_code == 400
    Bonus.objects.update(sent_at=timezone.now() - timedelta(hours=2))
    api.post(f"{API}/bonuses/unpaid")
    api.post(f"{API}/bonuses/pay", {"cents": 150})
    run_jobs()
    assert approved.paid == (200, [150])


def test_a_restored_backup_does_not_pay_again_but_a_second_reason_does(approved, api, run_jobs):
    def pay():
        api.post(f"{API}/bonuses/pay", {"cents": 150})
        return run_jobs()[0].result["message"]

    pay()
    Bonus.objects.update(state="planned")
    assert "already listed 1" in pay()
    assert approved.paid == (200, [150])
    api.post(f"{API}/bonuses/gift", {"cents": 150, "reason": "Thanks again"})
    pay()
    assert approved.paid == (200, [150, 150])


def test_a_bonus_for_votes_is_not_paid_once_the_reward_covers_them(
    prolific, published, api, run_jobs, follow
):
    person = Participant(prolific, published, "p1").qualify().work(10)
    assert api.get("/api/v1/studies/s/payments").json()["results"][0]["to_pay"] == "0.00"
    person.submission["status"] = "TIMED-OUT"
    follow()
    api.post(f"{API}/bonuses/owed")
    person.submission["status"] = "APPROVED"
    api.post(f"{API}/bonuses/pay", {"cents": 200})
    assert "has changed since its bonus was planned" in run_jobs()[0].error
    assert person.submission["bonus_payments"] == []


def test_one_refused_approval_does_not_hold_up_the_rest(prolific, published, api, run_jobs, follow):
    first, second = (Participant(prolific, published, n).qualify().work(10).finish() for n in "ab")
    follow()
    first.submission["status"] = "RETURNED"
    api.post(f"{API}/submissions/approve")
    assert run_jobs()[0].result["message"].endswith("1. Not approved: a is returned on Prolific.")
    assert second.paid == (200, [])


def test_places_are_added_once_at_the_confirmed_cost(prolific, published, admin):
    page, url = signed_in_client(admin), "/studies/s/crowd/prolific/places/"
    assert page.get(url).context["needed"] == 6 - 3
    assert "2 more places will cost <strong>5.33" in page.post(url, {"places": 5}).text
    assert "Nothing was spent" in page.post(url, {"places": 5, "cost_cents": 400}).text
    for _ in range(2):
        assert page.post(url, {"places": 5, "cost_cents": 533}).status_code == 302
    assert [remote["total_available_places"] for remote in prolific.studies.values()] == [5]


def test_a_participant_who_would_find_no_work_is_told_at_once(prolific, published):
    published.items.update(target=0, open_slots=0)
    text = Participant(prolific, published, "p1").arrive().text
    assert "has been judged" in text and "return your submission" in text


def test_a_sum_that_prolific_reads_otherwise_is_not_paid(prolific, approved, api, run_jobs):
    prolific.bonus_scale = 10_000
    api.post(f"{API}/bonuses/pay", {"cents": 150})
    assert "150.00, not 1.50. Nothing was paid" in run_jobs()[0].error
    assert approved.paid == (200, [])


def test_the_live_page_warns_when_real_pay_is_under_the_stated_rate(approved, admin):
    page = signed_in_client(admin)
    assert "6.00 USD an hour</strong>, under the 12.00" in page.get("/studies/s/crowd/").text
    assert "Approved" in page.get("/studies/s/crowd/prolific/").text
