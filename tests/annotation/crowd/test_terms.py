"""A study's terms change here only once Prolific shows the study."""

from decimal import Decimal

import pytest

from annotation.actions.studies import change_study
from annotation.crowd.pay.account import is_settled
from tests.annotation.crowd.people import API, OFFER, Participant, publish
from tests.browsing import Page, form_on
from tests.factories import Voter, make_study, signed_in_client

pytestmark = pytest.mark.django_db
PAGE = "/studies/s/crowd/prolific/"


@pytest.fixture
def study(prolific):
    return make_study(items=20, pay_per_vote=Decimal("0.05"))


@pytest.fixture
def owner(admin):
    return signed_in_client(admin)


def terms_of(study):
    study.refresh_from_db()
    return study.item_limit, float(study.pay_per_vote)


def test_a_refused_reward_changes_nothing_and_its_repricing_is_shown_first(
    prolific, study, owner, api, run_jobs
):
    Voter(study).vote_on_all()
    prolific.funds = 1000
    shown = form_on(owner, f"{PAGE}publish/", "See the cost").send(items_each=20, reward="22.00")
    assert "20 past votes by 1 person, which adds 21.00 USD" in shown.text
    offer = OFFER | {"items_each": 20, "reward_cents": 2200}
    assert api.post(f"{API}/cost", offer).json()["repriced_cents"] == 2100
    Page(shown).form("Publish").send("Publish")
    run_jobs()
    assert "Insufficient funds" in owner.get(PAGE).text
    assert "A draft with other terms" in publish(api, run_jobs).error
    form_on(owner, PAGE, "Discard the draft").send("Discard the draft")
    assert terms_of(study) == (None, 0.05)
    assert study.annotators.get().earned == Decimal("1.00")
    assert publish(api, run_jobs).status == "done"
    assert terms_of(study) == (10, 0.2)


def test_a_study_that_is_still_publishing_takes_its_terms_with_the_first_arrival(
    prolific, study, api, run_jobs
):
    prolific.once_published = "PUBLISHING"
    assert "yet to show" in publish(api, run_jobs).result["message"]
    assert (terms_of(study), is_settled(study)) == ((None, 0.05), False)
    assert "is publishing" in api.post(f"{API}/transition", {"action": "stop"}).text
    [remote] = prolific.studies.values()
    remote["status"] = "ACTIVE"
    Participant(prolific, study, "p1").arrive()
    assert terms_of(study) == (10, 0.2)


def test_a_publication_that_was_never_confirmed_is_found_by_following(
    prolific, study, api, run_jobs, follow
):
    first_look = [("GET /api/v1/studies/", None)]
    prolific.faults = [*first_look, ("/transition/", "lost"), *[("GET", "503")] * 7]
    assert publish(api, run_jobs).status == "failed"
    assert terms_of(study) == (None, 0.05)
    follow()
    assert terms_of(study) == (10, 0.2)
    change_study(study, item_limit=12)
    follow()
    assert terms_of(study) == (12, 0.2)


def test_a_draft_that_was_deleted_on_prolifics_site_can_be_discarded(
    prolific, study, api, run_jobs
):
    prolific.funds = 0
    publish(api, run_jobs)
    prolific.studies.clear()
    prolific.faults = [("GET", "400")]
    assert [api.delete(API).status_code for _ in "ab"] == [400, 204]


def test_a_scheduled_study_can_be_called_off(prolific, study, api, owner):
    api.put(API, {"remote_id": prolific.make_study(status="SCHEDULED"), "items_each": 10})
    assert not is_settled(study)
    page = form_on(owner, PAGE, "Call off").send("Call off")
    Page(page).form("Discard").send("Discard")
    assert (terms_of(study), api.get(API).status_code) == ((None, 0.05), 404)


def test_a_connected_study_has_a_share_and_pays_its_leavers(prolific, study, api, follow):
    change_study(study, pay_per_vote=0)
    remote_id = prolific.make_study()
    assert [api.put(API, {"remote_id": remote_id}).status_code for _ in "ab"] == [200, 200]
    assert terms_of(study) == (20, 0.1)
    link = api.get(f"{API}/link").json()["link"]
    prolific.studies[remote_id]["external_study_url"] = link
    person = Participant(prolific, study, "p1").qualify().work(1).finish()
    assert study.completion_code not in person.end
    prolific.decide(person.submission, "RETURNED")
    follow()
    assert api.get("/api/v1/studies/s/payments").json()["results"][0]["to_pay"] == "0.10"


def test_connecting_reprices_only_once_that_was_shown(prolific, study, api, owner):
    Voter(study).vote_on_all()
    sent = {"remote_id": prolific.make_study(), "items_each": 10}
    assert "adds 3.00 USD" in api.put(API, sent).json()["detail"]
    shown = form_on(owner, f"{PAGE}connect/", "See the terms").send(**sent)
    assert "adds 3.00 USD" in shown.text and terms_of(study) == (None, 0.05)
    Page(shown).form("Connect").send("Connect")
    assert terms_of(study) == (10, 0.2)


def test_the_api_raises_the_pay_for_past_votes_only_once_that_is_agreed(study, api):
    Voter(study).vote_on_all()
    url = "/api/v1/studies/s"
    assert "adds 99.00 USD" in api.patch(url, {"pay_per_vote": "5"}).json()["detail"]
    assert "adds 3.00 USD" in api.post(f"{API}/publish", OFFER | {"cost_cents": 800}).text
    assert api.patch(url, {"pay_per_vote": "0.04"}).status_code == 200
    assert study.annotators.get().kept == Decimal("0.20")
    assert api.patch(url, {"pay_per_vote": "0.06", "reprice": True}).status_code == 200
    assert terms_of(study) == (None, 0.06)
    assert study.annotators.get().earned == Decimal("1.20")


def test_a_page_that_showed_no_repricing_does_not_publish_one(study, owner, run_jobs):
    shown = form_on(owner, f"{PAGE}publish/", "See the cost").send(items_each=10, reward="2.00")
    Voter(study).vote_on_all()
    assert "adds 3.00 USD" in Page(shown).form("Publish").send("Publish").text
    assert not run_jobs()


FILTERS = [
    {"filter_id": "handedness", "selected_values": ["0", "1"]},
    {"filter_id": "age", "selected_range": {"lower": 18}},
]


def test_the_page_gives_a_project_and_filters(prolific, study, owner, run_jobs):
    form = form_on(owner, f"{PAGE}publish/", "See the cost")
    for typed, said in {
        "Handed: Left": "The nearest: handedness",
        "age: 18": "a range",
        "handedness:": "one or more",
        "handedness: Both": "no choice",
    }.items():
        assert said in form.send(filters=typed).text
    shown = form.send(project="second", filters="handedness: left; 1\r\n\r\nage: 18..")
    Page(shown).form("Publish").send("Publish")
    run_jobs()
    [remote] = prolific.studies.values()
    assert (remote["status"], remote["project"], remote["filters"]) == ("ACTIVE", "second", FILTERS)


def test_the_api_gives_a_project_and_filters(prolific, study, api, run_jobs):
    def send(**more):
        return api.post(f"{API}/publish", OFFER | {"cost_cents": 800} | more, format="json")

    assert send(filters=[{"filter_id": "age"}]).status_code == 400
    send(project="third")
    assert "No such project" in run_jobs()[0].error
    assert not study.entrances.exists()
    send(project="second", filters=FILTERS)
    run_jobs()
    [remote] = prolific.studies.values()
    assert (remote["project"], remote["filters"]) == ("second", FILTERS)
