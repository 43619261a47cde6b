"""Unequal chances, and the weights that undo them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from analysis.agreement import agreement, cohen_kappa
from analysis.calibration import calibration_scores
from analysis.chances import EVEN, pick
from analysis.classification import classification_scores
from analysis.correction import corrected_rate
from analysis.paired import paired_difference
from analysis.per_class import class_scores
from analysis.rates import mean, rate
from analysis.sequential import at_any_look, boundary
from analysis.votes import Votes


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=40), st.floats(0, 1), st.integers(0, 9))
def test_exactly_so_many_rows_are_picked_and_every_row_keeps_a_chance(predicted, share, seed):
    size = max(round(share * len(predicted)), 1)
    picked, chances = pick(predicted, size, seed=seed)
    assert picked.sum() == size == pytest.approx(chances.sum())
    assert EVEN * size / len(predicted) - 1e-9 <= chances.min() <= chances.max() <= 1


def test_the_chances_are_the_true_ones_and_clusters_stay_whole():
    predicted, clusters = [0.5, 0.5, 0, 0, 1, 0.9, 0.2, 1], [0, 0, 1, 1, 1, 2, 3, 4]
    draws = [pick(predicted, 4, clusters, seed=seed) for seed in range(2000)]
    picked, chances = np.array([one for one, _ in draws]), draws[0][1]
    assert picked.mean(0) == pytest.approx(chances, abs=0.035)
    assert (picked[:, 2] == picked[:, 4]).all()
    assert chances[0] > 2 * chances[2]


@pytest.mark.parametrize("unseen", [0, 0.03])
def test_a_judge_that_is_sure_and_wrong_is_still_found(unseen):
    rng, covered, widths = np.random.default_rng(0), [], []
    for seed in range(200):
        predicted = expit(rng.choice([-5, 5], 3000) + rng.normal(0, 2.5, 3000))
        y = (rng.random(3000) < predicted * (1 - unseen)) * 1.0
        picked, chances = pick(predicted, 200, seed=seed)
        found = corrected_rate(predicted, np.where(picked, y, np.nan), chances=chances)
        even = corrected_rate(predicted, np.where(np.arange(3000) < 200, y, np.nan))
        covered.append(found.low <= 0.5 * (1 - unseen) <= found.high)
        widths.append((found.high - found.low) / (even.high - even.low))
    assert np.mean(covered) >= 0.93
    assert np.mean(widths) < 1


def _values(first, second, p, weights):
    n = len(first)
    votes = Votes.of([*range(n)] * 2, [0] * n + [1] * n, [*first, *second])
    found = {
        "rate": rate(first > 0, weights=weights),
        "mean": mean(first, weights=weights),
        "difference": paired_difference(first, second, weights=weights),
        "cohen": cohen_kappa(first.tolist(), second.tolist(), weights=weights),
        **agreement(votes, "ordinal", weights=weights),
        **classification_scores(first.tolist(), second.tolist(), weights=weights),
        **calibration_scores(p, first > 0, weights=weights),
    }
    recall = class_scores(first.tolist(), second.tolist(), weights)[1].recall
    return {name: one.value for name, one in found.items()} | {"recall": recall}


def test_a_weight_counts_as_so_many_copies_of_its_row():
    rng = np.random.default_rng(0)
    first, p = rng.integers(3, size=150), rng.random(150)
    second = np.where(rng.random(150) < 0.3, rng.integers(3, size=150), first)
    copies = np.where(first == second, 3, 1) + (first > 0)
    whole = _values(*(np.repeat(one, copies) for one in (first, second, p)), None)
    weighted = _values(first, second, p, copies)
    assert weighted.pop("alpha") == pytest.approx(whole.pop("alpha"), abs=0.001)
    assert weighted == pytest.approx(whole)


def test_looking_after_every_label_finds_no_difference_that_is_not_there():
    rng, sizes = np.random.default_rng(0), np.arange(20, 1001)
    walks = rng.normal(size=(3000, 1000)).cumsum(1)[:, 19:]
    furthest = np.abs(walks / np.sqrt(sizes)).max(1)
    assert (furthest > 1.96).mean() > 0.3
    assert 0.025 < (furthest > boundary(1000)).mean() <= 0.05
    once = rate([0, 1] * 50)
    always = at_any_look(once, 1000, (0, 1))
    assert (always.high - 0.5) / (once.high - 0.5) == pytest.approx(boundary(1000) / 1.96, 1e-3)
