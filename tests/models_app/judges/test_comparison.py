import pytest

from annotation.tasks.registry import get_task
from models_app.judges.comparison import compare


def compared(task, *pairs, config=None):
    labels, verdicts = zip(*pairs, strict=True)
    return compare(get_task(task, config), labels, verdicts, range(len(pairs)))


def test_correctness_is_compared_two_ways_and_ties_and_missing_verdicts_are_left_out():
    right, wrong = ({"confidence": "HI", "correctness": c} for c in ("RIGHT", "WRONG"))
    found = compared(
        "confidence",
        ({"confidence": "HI", "correctness": "EXTRA"}, right),
        ({"confidence": "LO", "correctness": None, "correct": False}, right),
        ({"confidence": "HI", "correctness": None, "correct": None}, wrong),
        (wrong, {"confidence": "OT", "correctness": None}),
        (right, None),
    )
    correct = found["correctness"]
    assert (correct.counts([True, False]), correct.differing) == ([[1, 0], [1, 1]], [1])
    assert (correct.precision(True).value, correct.recall(True).value) == (0.5, 1)
    assert (found["confidence"].agreement.value, found["confidence"].agreement.n) == (0.5, 4)


def test_a_count_is_set_beside_the_constant_guess():
    pairs = [({"count": true}, {"count": said}) for true, said in ((1, 1), (2, 2), (1, 2))]
    errors = compared("distinct", *pairs)["count"].errors()
    assert errors["mse"].value == pytest.approx(1 / 3)
    assert errors["constant_guess_mse"].value == pytest.approx(2 / 9)


def test_a_subtopic_counts_only_under_the_right_topic_and_may_be_deeper_than_peoples():
    label = {"topic": "a", "subtopic": "a/b"}
    found = compared(
        "topic",
        (label, {"topic": "a", "subtopic": "a/b/c"}),
        (label, {"topic": "a", "subtopic": None}),
        (label, {"topic": "other", "subtopic": None}),
        config={"taxonomy": {"a": {"b": ["c"]}}},
    )
    assert (found["topic"].differing, found["subtopic"].differing) == ([2], [1])
    assert found["subtopic"].agreement.n == 2
