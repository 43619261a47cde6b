import pytest

from analysis.errors import InputError
from analysis.estimate import Estimate
from analysis.rates import rate
from reports.audit.verdict import GATED, verdict
from reports.gate import parse_condition

FIGURES = {
    "accuracy": {"value": 0.6, "low": 0.5, "high": 0.7},
    "distinct_answers": Estimate.undefined("No probes.").as_json(),
}


@pytest.mark.parametrize(
    ("text", "failed"),
    [
        ("accuracy<0.6", False),
        (" accuracy <= .6 ", True),
        ("accuracy.low<55%", True),
        ("accuracy.high>70%", False),
        ("distinct_answers>9", True),
    ],
)
def test_conditions(text, failed):
    assert parse_condition(text).check(FIGURES)["failed"] is failed


REPORT = {
    "counts": {"votes": 30},
    "change": {"accuracy": {"value": -0.1, "low": -0.2, "high": -0.05}},
    "bots": {"v1": {"helpful=yes": {"value": 0.9}}, "v1.5": {"helpful=yes": {"value": 0.4}}},
}


@pytest.mark.parametrize(
    ("text", "failed", "found"),
    [
        ("counts.votes<30", False, 30),
        ("change.accuracy.high<-0.01", True, -0.05),
        ("bots.v1.helpful=yes<50%", False, 0.9),
        ("bots.v1.5.helpful=yes<50%", True, 0.4),
        ("helpful=yes<50%", True, 0.4),
        ("helpful=yes<30%", False, 0.9),
        ("counts<1", True, None),
        ("helpfull=yes<30%", True, None),
    ],
)
def test_conditions_on_any_report(text, failed, found):
    check = parse_condition(text).check(REPORT)
    assert (check["failed"], check["found"]) == (failed, found)


@pytest.mark.parametrize(
    "text", ["accuracy", "acuracy<0.5", "accuracy<60", "accuracy=0.5", "distinct_answers>5%"]
)
def test_a_condition_that_could_not_work_is_refused(text):
    with pytest.raises(InputError):
        parse_condition(text, GATED)


@pytest.mark.parametrize(
    ("right", "sure", "asked", "words"),
    [
        (60, 200, 200, "Do not take"),
        (150, 200, 200, "Check what"),
        (186, 200, 200, "usually right"),
        (199, 200, 200, "almost always right"),
        (3, 3, 3, "too few"),
        (0, 0, 200, "rarely commits"),
    ],
)
def test_the_verdict_rests_on_the_interval(right, sure, asked, words):
    def share(count, of):
        return rate([True] * count + [False] * (of - count)).as_json()

    figures = {
        "accuracy_when_confident": share(right, sure),
        "confident_share": share(sure, asked),
        "empty_share": share(0, asked),
        "off_topic_share": share(0, asked),
    }
    assert words in verdict("B", figures)
