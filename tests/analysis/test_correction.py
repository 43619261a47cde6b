import numpy as np
import pytest

from analysis.correction import NOT_RANDOM, Fit, corrected_rate, fit
from analysis.planning import Assumptions, plan
from analysis.rates import rate

MODELS = {
    "good": lambda rng, y: np.where(rng.random(len(y)) < 0.03, 1 - y, y),
    "useless": lambda rng, y: rng.random(len(y)),
    "constant": lambda rng, y: np.full(len(y), 0.9),
    "biased": lambda rng, y: np.maximum(y, rng.random(len(y)) < 0.5),
}


def first(labels, count):
    return np.where(np.arange(len(labels)) < count, labels, np.nan)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("prevalence", [0.05, 0.4])
def test_fifty_labels_cover_the_true_rate(model, prevalence):
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(300):
        y = (rng.random(600) < prevalence) * 1.0
        result = corrected_rate(MODELS[model](rng, y), first(y, 50))
        covered.append(result.low <= prevalence <= result.high)
    assert np.mean(covered) >= 0.93


def test_a_good_model_narrows_the_interval_as_the_planner_expects():
    rng = np.random.default_rng(0)
    y = (rng.random(10_000) < 0.3) * 1.0
    predicted = MODELS["good"](rng, y)
    assumed = Assumptions(10_000, rate=0.3, explained=np.corrcoef(y, predicted)[0, 1] ** 2)
    size = plan(0.02, assumed).questions
    result, alone = corrected_rate(predicted, first(y, size)), rate(y[:size])
    assert (result.high - result.low) / 2 == pytest.approx(0.02, rel=0.2)
    assert alone.high - alone.low > 1.8 * (result.high - result.low)


def test_a_ratio_on_clustered_rows_is_covered():
    rng = np.random.default_rng(0)
    clusters, covered, widths = np.repeat(np.arange(500), 3), [], []
    for _ in range(300):
        sure = np.repeat(rng.random(500) < 0.4, 3) * 1.0
        right = (np.repeat(rng.random(500), 3) < np.where(sure, 0.7, 0.2)) * 1.0
        result = corrected_rate(
            MODELS["good"](rng, right),
            first(right, 300),
            clusters,
            predicted_among=MODELS["good"](rng, sure),
            among=first(sure, 300),
        )
        covered.append(result.low <= 0.7 <= result.high)
        widths.append(result.high - result.low)
    assert np.mean(covered) >= 0.93
    assert np.mean(widths) < 0.25


def test_with_every_label_the_model_plays_no_part():
    y = np.arange(40) % 4 == 0
    assert corrected_rate(np.linspace(0, 1, 40), y) == rate(y, source="corrected")


def test_too_few_labels_or_a_picked_sample_give_a_reason():
    predicted = np.linspace(0, 1, 1000)
    assert "and has 3." in corrected_rate(predicted, first(np.ones(1000), 3)).reason
    assert corrected_rate(predicted, first(np.zeros(1000), 100)).reason == NOT_RANDOM


def test_a_plan_gives_the_textbook_size_and_its_cost():
    planned = plan(0.03, Assumptions(5000, 2, seconds_per_vote=12, hourly_pay=15, fee=0.25))
    assert planned.questions == pytest.approx(1067, abs=2)
    assert planned.votes == planned.items * 3 == planned.questions * 6
    assert planned.cost == pytest.approx(planned.votes * 12 / 3600 * 15 * 1.25)
    short = plan(0.03, Assumptions(200))
    assert (short.questions, short.reachable) == (200, False)


def test_a_weak_judge_does_not_widen_the_difference_of_two_alike_bots():
    rng, rows = np.random.default_rng(0), np.arange(600)
    sample, widths, covered = (rows < 100) * 1.0, [], 0
    for _ in range(100):
        hardness = rng.random(600)
        labels = [np.where(rng.random(600) < 0.93, hardness, rng.random(600)) < 0.7 for _ in "ab"]
        judged = [(0.3 + 0.4 * y + rng.normal(0, 0.3, 600)).clip(0, 1) for y in labels]
        aided, unaided = (
            Fit.less(
                *(fit(f, y * 1.0, rows, sample, sample) for f, y in zip(fs, labels, strict=True))
            )
            for fs in (judged, np.zeros((2, 600)))
        )
        found = [one.estimate("corrected", -1) for one in (aided.tuned(unaided), unaided, aided)]
        widths.append([one.high - one.low for one in found])
        covered += found[0].low <= 0 <= found[0].high
    tuned, alone, whole = np.mean(widths, axis=0)
    assert tuned <= alone < 0.85 * whole
    assert covered >= 93
