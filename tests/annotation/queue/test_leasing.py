from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.actions.annotators import set_excluded
from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import change_study, set_status
from annotation.models import Lease
from annotation.queue import leasing
from annotation.queue.progress import stuck_items
from jobs.models import Job
from tests.factories import RIGHT, WRONG, Voter, confidence_item, make_study, make_user

pytestmark = pytest.mark.django_db


def age_leases():
    Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def questions(voter):
    return [item["question"] for item in voter.next()["items"]]


def test_each_item_gets_three_votes_from_three_people():
    study = make_study(items=20)
    done = [len(Voter(study).vote_on_all()) for _ in range(4)]
    assert done == [20, 20, 20, 0]
    assert set(study.items.values_list("counted", "open_slots", "status")) == {(3, 0, "agreed")}


def test_annotators_get_only_the_listed_fields():
    [item] = Voter(make_study(items=1)).next()["items"]
    assert set(item) == {"id", "question", "gold_answers", "answer"}
    assert len(item["id"]) == 24


def test_held_items_come_back_before_more_are_leased():
    voter = Voter(make_study(items=20))
    first = voter.ids()
    assert len(first) == 9
    voter.vote(first[0])
    assert voter.ids() == first[1:]


def test_a_page_gets_its_next_batch_shortly_before_it_runs_out():
    voter = Voter(make_study(items=30))
    first = voter.ids()
    assert voter.next(have=first).get("reason") is None
    assert voter.ids(have=first) == []
    for item in first[:6]:
        voter.vote(item)
    second = voter.ids(have=first)
    assert len(second) == 9
    assert not set(first) & set(second)


def test_the_order_follows_the_seed_and_started_items_come_first():
    same = [questions(Voter(make_study(slug, items=40, seed=5))) for slug in "ab"]
    other = make_study("c", items=40, seed=6)
    first = questions(Voter(other))
    assert same[0] == same[1] != first
    assert first != [confidence_item(n)["question"] for n in range(9)]
    assert set(questions(Voter(other))) == set(first)


def test_abandoned_work_returns_and_a_newcomer_is_told_to_wait():
    study = make_study(items=2, votes_per_item=1)
    leaver, newcomer = Voter(study), Voter(study)
    held = leaver.ids()
    reply = newcomer.next()
    assert (reply["items"], reply["reason"], reply["retry_after"]) == ([], "all_held", 10)
    age_leases()
    assert set(newcomer.ids()) == set(held)


def test_a_returned_item_reaches_someone_who_has_looked_past_it(monkeypatch):
    monkeypatch.setattr(leasing, "_SETTLING", 0)
    study = make_study(items=30, votes_per_item=1, batch_size=2)
    leaver, worker = Voter(study), Voter(study)
    abandoned = leaver.ids()
    for item in worker.ids():
        worker.vote(item)
    age_leases()
    assert set(worker.ids()) == set(abandoned)


@pytest.mark.parametrize("action", ["skip", "flag"])
def test_skipping_is_no_vote_and_passes_the_item_on(action):
    study = make_study(items=1, votes_per_item=1)
    skipper = Voter(study)
    [item] = skipper.ids()
    assert skipper.put(item, action, reason="empty").status_code == 200
    if action == "skip":
        assert not stuck_items(study).exists()
        [again] = skipper.next()["items"]
        assert (again["id"], again["skipped_before"]) == (item, True)
        skipper.put(item, action)
    assert skipper.next()["reason"] == "finished"
    assert not study.votes.exists()
    assert stuck_items(study).count() == 1
    other = Voter(study)
    assert not stuck_items(study).exists()
    assert other.ids() == [item]


def test_a_skipped_item_comes_last_and_only_while_it_needs_a_vote():
    study = make_study(items=4, votes_per_item=1, batch_size=2)
    skipper = Voter(study)
    first, second = skipper.ids()
    for item in (first, first, second):  # A skip that is sent twice is one skip.
        skipper.put(item, "skip")
    fresh = skipper.ids()
    assert len({first, second, *fresh}) == 4
    other = Voter(study)
    assert other.ids() == [first, second]
    other.vote(first)
    other.put(second, "skip")
    for item in fresh:
        skipper.vote(item)
    assert skipper.ids() == [second]
    age_leases()
    assert skipper.vote_on_all() == [second]
    assert set(study.items.values_list("counted", "open_slots")) == {(1, 0)}


def test_a_skip_takes_a_report_back():
    study = make_study(items=1)
    voter = Voter(study)
    [item] = voter.ids()
    voter.put(item, "flag", reason="Garbled.")
    voter.put(item, "skip")
    assert list(study.leases.values_list("state", "note")) == [("skipped", "")]


def test_reasons_for_an_empty_batch():
    study = make_study(items=5, status="draft", item_limit=2)
    voter = Voter(study)
    assert voter.next()["reason"] == "paused"
    set_status(study, "open")
    assert len(voter.vote_on_all()) == 2
    assert voter.next()["reason"] == "limit"
    set_status(study, "closed")
    assert voter.next()["reason"] == "finished"


def test_a_paused_study_returns_held_items_and_leases_no_more():
    study = make_study(items=5, batch_size=2)
    voter = Voter(study)
    held = voter.ids()
    set_status(study, "paused")
    assert voter.ids() == held
    assert len(voter.vote_on_all()) == 2
    assert voter.next()["reason"] == "paused"


def test_an_exclusion_refills_items_and_can_be_undone():
    study = make_study(items=3, votes_per_item=1)
    careless, careful = Voter(study), Voter(study)
    careless.vote_on_all(WRONG)
    set_excluded(careless.annotator, True, "constant")
    assert careless.next()["reason"] == "finished"
    assert len(careful.vote_on_all(RIGHT)) == 3
    assert {item.label["correct"] for item in study.items.all()} == {True}
    set_excluded(careless.annotator, False)
    assert {item.label["correct"] for item in study.items.all()} == {False}
    assert study.votes.filter(standing="surplus").count() == 3


def test_pilot_votes_fill_no_main_slots():
    study = make_study(items=2, votes_per_item=1, phase="pilot")
    colleague = Voter(study)
    first, late = colleague.ids()
    colleague.vote(first)
    change_study(study, phase="main")
    colleague.vote(late)
    assert set(study.votes.values_list("phase", "standing")) == {("pilot", "other_phase")}
    assert len(colleague.vote_on_all()) == 2
    assert study.votes.filter(phase="main", standing="counted").count() == 2


def test_a_third_vote_is_asked_only_on_a_split():
    study = make_study(items=2, third_vote_on_split=True)
    one, two, three = (Voter(study) for _ in range(3))
    one.vote_on_all(RIGHT)
    agreed, split = two.ids()
    assert three.next()["reason"] == "all_held"
    two.vote(agreed, RIGHT)
    two.vote(split, WRONG)
    assert three.vote_on_all(WRONG) == [split]
    assert sorted(study.items.values_list("counted", "status")) == [(2, "agreed"), (3, "agreed")]


def test_checks_are_mixed_in_at_their_share_and_count_for_nothing():
    study = make_study(items=45, check_share=0.1)
    add_items(
        study, (NewItem(f"c{n}", confidence_item(100 + n), check_answer=RIGHT) for n in range(20))
    )
    assert len(Voter(study).vote_on_all()) in (50, 51)
    assert study.votes.filter(standing="counted").count() == 45
    assert not study.items.filter(kind="check", counted__gt=0).exists()


def test_questions_wait_for_a_bot():
    study = make_study(items=[{"question": "Why?", "gold_answers": ["So"]}])
    assert Voter(study).next()["reason"] == "finished"


@pytest.mark.parametrize("origin, resume", [("prolific", True), ("link", False)])
def test_somebody_who_has_finished_is_leased_nothing_more(origin, resume):
    study = make_study(items=3)
    reply = Voter(study, origin=origin, finished_at=timezone.now()).next(resume=resume)
    assert (reply["items"], reply["reason"], study.leases.count()) == ([], "left", 0)


def test_an_empty_queue_is_not_the_end_while_a_bot_is_answering():
    study = make_study()
    voter = Voter(study)
    Job.objects.create(kind="generate", scope=study.scope)
    assert voter.next()["reason"] == "all_held"
    Job.objects.update(status="done")
    assert voter.next()["reason"] == "finished"


def test_a_report_on_an_answered_item_is_not_called_saved():
    voter = Voter(make_study(items=1))
    [item] = voter.vote_on_all()
    assert voter.put(item, "flag", reason="empty").status_code == 400


def test_a_team_member_votes_only_while_signed_in():
    study = make_study(items=1)
    user = make_user(study=study, role="annotator")
    voter = Voter(study, origin="member", user=user)
    voter.client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    [item] = voter.ids()
    voter.client.logout()
    assert voter.vote(item).status_code == 401
