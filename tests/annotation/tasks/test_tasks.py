"""What each task type accepts, and how its votes combine."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import InputError
from annotation.tasks.base import _content
from annotation.tasks.groupings import consensus
from annotation.tasks.registry import get_task, task_types

THREE = {"answers": ["a", "b", "c"]}
DEEP = {"taxonomy": {"a": {"b": ["c", "d"], "e": []}, "f": []}}


@pytest.mark.parametrize("name", task_types())
def test_all_that_a_task_ships_is_valid_and_the_test_is_not_among_the_examples(name):
    task = get_task(name)
    for part, raws in _content(name).items():
        assert len(getattr(task, part)()) == len(raws)
    assert len(task.onboarding()) >= 3
    assert all(example.explanation for example in task.onboarding())
    assert not [e for e in task.examples() if e.item in [t.item for t in task.onboarding()]]
    assert get_task(name, task.clean_config()).clean_config() == task.clean_config()


def test_confidence_has_an_example_of_each_of_its_13_classes():
    assert len({str(example.answer) for example in get_task("confidence").examples()}) == 13


@pytest.mark.parametrize("name", ["compare", "distinct", "rubric"])
def test_bots_are_not_named_to_annotators(name):
    task = get_task(name)
    assert "example-" in str(task.demo()[0].item)
    assert "example-" not in str(task.present(task.demo()[0].item, 1))


@pytest.mark.parametrize(
    "name, answer, message",
    [
        ("confidence", {"confidence": "OT", "correctness": "RIGHT"}, "must be empty"),
        ("confidence", {"confidence": "HI"}, "correctness is missing"),
        ("topic", {"topic": "cooking"}, "topic must be one of"),
        ("topic", {"topic": "books", "subtopic": "movies/genre"}, "not under books"),
        ("topic", {"topic": "books", "subtopic": ["plot"]}, "not under books"),
        ("topic", {"topic": "books", "proposal": "poetry"}, "unless topic is other"),
        ("distinct", {}, "clusters is missing"),
        ("distinct", {"clusters": [0, 1]}, "has 2 group numbers"),
        ("distinct", {"clusters": [0, None, 1]}, "list of group numbers"),
        ("distinct", {"count": 4}, "from 1 to 3"),
        ("distinct", {"clusters": [0, 0, 1], "count": 3}, "has 2 groups"),
        ("compare", {"choice": "C"}, "must be one of"),
        ("rubric", {"helpfulness": 6, "safe": True}, "must be one of"),
        ("rubric", {"helpfulness": 5, "safe": True, "mood": 1}, "not a question"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(name, answer, message):
    with pytest.raises(InputError, match=message):
        get_task(name).clean_answer(answer, THREE)


def test_a_subtopic_that_occurs_twice_is_found_under_its_own_topic():
    clean = get_task("topic").clean_answer
    assert clean({"topic": "Movies", "subtopic": "Genre"}, {})["subtopic"] == "movies/genre"
    assert clean({"topic": "music", "subtopic": "genre"}, {})["subtopic"] == "music/genre"


def test_a_turn_is_shown_under_three_exchanges_at_most():
    shown = get_task("topic").present({"text": "t", "context": list("abcdefgh")}, 0)
    assert shown["context"] == list("cdefgh")


@pytest.mark.parametrize(
    "nodes, subtopic, tied",
    [
        (["a/b/c", "a/b/c", "f"], "a/b/c", ()),
        (["a/b/c", "a/b/d", "a/e"], "a/b", ()),
        (["a", "a", "a/e"], None, ()),
        (["a/b", "a/e", "f"], None, ("subtopic",)),
        (["a/b", "f"], None, ("topic", "subtopic")),
    ],
)
def test_the_deepest_node_with_a_majority_is_the_subtopic(nodes, subtopic, tied):
    votes = [{"topic": n[0], "subtopic": n if "/" in n else None} for n in nodes]
    label = get_task("topic", DEEP).combine(votes)
    assert (label.values["subtopic"], label.tied) == (subtopic, tied)


def test_shipped_examples_that_do_not_fit_a_study_are_left_out():
    assert not get_task("topic", DEEP).onboarding()
    assert not get_task("rubric", {"questions": [{"name": "safe", "kind": "yes_no"}]}).onboarding()


def test_distinct_takes_the_mean_count_of_groupings_and_bare_counts():
    task = get_task("distinct")
    raws = [{"clusters": [7, 7, 2]}, {"clusters": ["1", "1", "0"]}, {"count": "3"}]
    label = task.combine([task.clean_answer(raw, THREE) for raw in raws])
    assert label.values == {"clusters": [0, 0, 1], "count": pytest.approx(7 / 3)}
    assert not label.tied


def test_consensus_does_not_chain_two_groups_through_a_doubtful_member():
    assert consensus([[0, 0, 0, 1, 1], [0, 0, 1, 1, 1], [0, 0, 0, 0, 0]]) == (
        [0, 0, 0, 1, 1],
        False,
    )
    assert consensus([[0, 0], [0, 1]]) == ([0, 1], False)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.integers(0, 2), min_size=6, max_size=6), min_size=1, max_size=5))
def test_consensus_is_settled_exactly_when_every_pair_follows_its_majority(groupings):
    groups, settled = consensus(groupings)
    pairs = list(combinations(range(6), 2))
    margin = {(i, j): sum(1 if g[i] == g[j] else -1 for g in groupings) for i, j in pairs}
    assert settled == all(
        margin[i, j] > 0 if groups[i] == groups[j] else margin[i, j] < 0 for i, j in pairs
    )
    if 2 * groupings.count(groupings[0]) > len(groupings):
        assert settled


def test_each_of_several_choices_takes_its_own_majority():
    combine = get_task("rubric").combine
    picks = (["Rude", "Off topic"], ["Rude"], ["Repetitive"])
    votes = [{"helpfulness": n, "safe": True, "problems": p} for n, p in enumerate(picks, 1)]
    label = combine(votes)
    assert label.values == {"helpfulness": None, "safe": True, "problems": ["Rude"]}
    assert label.tied == ("helpfulness",)
    assert combine(votes[:2]).tied == ("helpfulness", "problems")


def test_one_point_on_a_long_scale_is_no_miss():
    misses = get_task("rubric").misses
    assert misses({"helpfulness": 4, "problems": None}, {"helpfulness": 5, "problems": []}) == []
    assert misses({"helpfulness": 3}, {"helpfulness": 5}) == ["helpfulness"]


@pytest.mark.parametrize(
    "questions, message",
    [
        ([], "list of 1 to 30"),
        ([{"name": "a b", "kind": "yes_no"}], "Question 1: name must be"),
        ([{"name": "item", "kind": "yes_no"}], "column named “item”"),
        ([{"name": "answer", "kind": "yes_no"}], "both a question and a field"),
        ([{"name": "a", "kind": "yes_no"}, {"name": "A", "kind": "yes_no"}], "Question 2: Another"),
        ([{"name": "a", "kind": "slider"}], "kind must be one of"),
        ([{"name": "a", "options": ["x", "X"]}], "text of its own"),
        ([{"name": "a", "kind": "scale", "min": 5, "max": 1}], "2 to 11 points"),
        ([{"name": "a", "kind": "scale", "options": ["x"]}], "no setting 'options'"),
        ([{"name": "a", "kind": "text"}], "besides optional free text"),
    ],
)
def test_a_bad_rubric_is_refused_with_its_cause(questions, message):
    with pytest.raises(InputError, match=message):
        get_task("rubric", {"questions": questions}).clean_config()
