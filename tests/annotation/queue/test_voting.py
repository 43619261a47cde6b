import pytest
from django.test import Client

from annotation.actions.studies import change_study, set_status
from annotation.queue.releasing import release
from tests.factories import HEDGED, OFF_TOPIC, RIGHT, WRONG, Voter, give_votes, make_study

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return make_study(items=1, votes_per_item=1)


@pytest.fixture
def voter(study):
    return Voter(study)


def test_sending_a_vote_again_changes_nothing(study, voter):
    [item] = voter.ids()
    replies = [voter.vote(item).json() for _ in range(2)]
    assert replies[0] == replies[1]
    assert replies[0]["progress"]["votes"] == 1
    assert not study.votes.get().earlier.exists()


def test_a_changed_mind_keeps_the_last_answer_and_the_earlier_ones(study, voter):
    [item] = voter.ids()
    for answer in (RIGHT, WRONG, RIGHT):
        voter.vote(item, answer)
    vote = study.votes.get()
    assert vote.answer == RIGHT
    assert [earlier.answer for earlier in vote.earlier.order_by("pk")] == [RIGHT, WRONG]


def test_a_late_replay_cannot_undo_a_correction(study, voter):
    [item] = voter.ids()
    voter.vote(item, RIGHT, revision=1)
    voter.vote(item, WRONG, revision=2)
    assert voter.vote(item, RIGHT, revision=1).json()["revision"] == 2
    assert study.items.get().label == WRONG | {"correct": False}


def test_a_vote_after_the_item_filled_is_surplus_and_paid(study, voter):
    [item] = voter.ids()
    release(voter.annotator)
    Voter(study).vote_on_all(WRONG)
    assert voter.vote(item).json()["progress"]["votes"] == 1
    assert list(study.votes.order_by("pk").values_list("standing", flat=True)) == [
        "counted",
        "surplus",
    ]
    change_study(study, votes_per_item=2)
    assert study.items.get().counted == 2


def test_a_vote_after_closing_is_surplus_and_cannot_be_changed(study, voter):
    [item] = voter.ids()
    set_status(study, "closed")
    assert [voter.vote(item, a).status_code for a in (RIGHT, RIGHT, WRONG)] == [200, 200, 409]
    assert study.votes.get().standing == "surplus"
    set_status(study, "open")
    assert study.votes.get().counted


def test_a_vote_records_the_version_of_the_guidelines(study, voter):
    change_study(study, guidelines="Be strict.")
    voter.vote_on_all()
    assert study.votes.get().guidelines_version == 2
    assert study.guidelines_versions.get(version=2).text == "Be strict."


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "answer must be"),
        ({"answer": {"confidence": "HI"}}, "correctness is missing"),
        ({"answer": {"confidence": "OT", "correctness": "RIGHT"}}, "must be empty"),
        ({"answer": {"confidence": "SURE", "correctness": "RIGHT"}}, "one of HI, LO, DK, OT"),
        ({"answer": {"confidence": ["HI"], "correctness": "RIGHT"}}, "one of HI, LO, DK, OT"),
        ({"answer": RIGHT | {"mood": "good"}}, "'mood' is not a question"),
        ({"answer": RIGHT, "revision": "2"}, "revision must be"),
        ({"answer": RIGHT, "revision": 2**63}, "revision must be"),
        ({"answer": RIGHT, "seconds": -1}, "seconds must be"),
        ({"answer": RIGHT, "padding": "x" * 300_000}, "is over"),
    ],
)
def test_a_bad_vote_is_refused_and_changes_nothing(study, voter, body, message):
    [item] = voter.ids()
    reply = voter.put(item, "vote", **body)
    assert reply.status_code == 400
    assert message in reply.json()["detail"]
    assert not study.votes.exists()
    assert voter.ids() == [item]


def test_nobody_votes_on_an_item_that_they_were_not_given(study, voter):
    [item] = voter.ids()
    stranger = Voter(study)
    for guess in (item, "1", "0" * 24, "é" * 24):
        assert stranger.vote(guess).status_code == 404
    assert not study.votes.exists()


def test_calls_need_a_qualified_annotator_of_this_study(study, voter):
    url = f"{voter.base}/next"
    assert Client().post(url).status_code == 401
    assert Voter(make_study("other")).client.post(url).status_code == 401
    assert Voter(study, stage="consented").client.post(url).status_code == 403
    assert voter.client.post(url, headers={"X-Annotator": "0"}).status_code == 403
    assert voter.client.post(url).status_code == 200


def test_a_cookie_needs_the_csrf_token(study, voter):
    browser = Client(enforce_csrf_checks=True)
    browser.cookies.load({"annotator_s": voter.annotator.token, "csrftoken": "a" * 32})
    url = f"{voter.base}/next"
    assert browser.post(url).status_code == 403
    assert browser.post(url, headers={"X-CSRFToken": "a" * 32}).status_code == 200


@pytest.mark.parametrize(
    ("answers", "status", "label"),
    [
        ((RIGHT, WRONG), "open", None),
        ((RIGHT, WRONG, HEDGED), "agreed", WRONG | {"correct": False}),
        ((OFF_TOPIC, OFF_TOPIC, RIGHT), "agreed", OFF_TOPIC | {"correct": False}),
        ((RIGHT, HEDGED, OFF_TOPIC), "tie", dict.fromkeys(RIGHT) | {"correct": False}),
        ((RIGHT, RIGHT, WRONG, WRONG), "tie", RIGHT | {"correctness": None, "correct": None}),
    ],
)
def test_labels_are_strict_majorities(answers, status, label):
    item = give_votes(make_study(items=1), "i0", *answers)
    assert (item.status, item.label) == (status, label)
    assert item.target == max(3, len(answers))


def test_a_vote_takes_a_fixed_few_statements(django_assert_num_queries):
    voter = Voter(make_study(items=2))
    first, second = voter.ids()
    voter.vote(first)
    # Who it is, six for the vote, and the savepoint that stands in for its transaction here.
    with django_assert_num_queries(1 + 6 + 2):
        assert voter.vote(second).status_code == 200
