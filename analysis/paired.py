"""Two systems compared on the questions that they share."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Values, cluster_codes, encode, sums
from analysis.estimate import Estimate, Source
from analysis.rates import ONE_CLUSTER, student

NOTHING_SHARED = "The two have no question in common."


def paired_difference(
    a: Values, b: Values, clusters: Values | None = None, *, source: Source = "people"
) -> Estimate:
    """mean(a) - mean(b), where row i of each is about the same question."""
    codes = cluster_codes(clusters, len(a))
    return difference(a, codes, b, codes, source=source)


def difference(
    a: Values, clusters_a: Values, b: Values, clusters_b: Values, *, source: Source = "people"
) -> Estimate:
    """mean(a) - mean(b), with an interval that pairs the rows within each cluster.

    The sides may differ in length, as the confident answers of two bots do. For yes-or-no
    outcomes, half a pair that differs each way is added to the variance (as Agresti and Min
    add to the counts), so that the interval has width when no pair differs.
    """
    first, second = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if not len(first) or not len(second):
        return Estimate.undefined(NOTHING_SHARED)
    arrays = isinstance(clusters_a, np.ndarray) and isinstance(clusters_b, np.ndarray)
    codes, names = encode(
        np.concatenate([clusters_a, clusters_b]) if arrays else [*clusters_a, *clusters_b]
    )
    groups = len(names)
    if groups < 2:
        return Estimate.undefined(ONE_CLUSTER)
    influence = sums(codes[: len(first)], (first - first.mean()) / len(first), groups) - sums(
        codes[len(first) :], (second - second.mean()) / len(second), groups
    )
    variance = float(influence @ influence) * groups / (groups - 1)
    n, limit = min(len(first), len(second)), math.inf
    if np.isin(first, (0, 1)).all() and np.isin(second, (0, 1)).all():
        variance, limit = variance + 1 / n**2, 1.0
    value, half = float(first.mean() - second.mean()), student(groups - 1) * math.sqrt(variance)
    return Estimate.of(value, max(value - half, -limit), min(value + half, limit), n, source)


def permutation_test(
    a: Values,
    b: Values,
    statistic: Callable[[NDArray[Any]], float] = np.mean,
    clusters: Values | None = None,
    *,
    draws: int = 5000,
    seed: int = 0,
) -> float | None:
    """The two-sided p-value of statistic(a) - statistic(b), swapping whole questions.

    Row i of `a` and of `b` is about the same question, and may have several columns, such as
    (confident, correct). None when the statistic is NaN on either side.
    """
    first, second = np.asarray(a), np.asarray(b)
    observed = abs(statistic(first) - statistic(second)) if len(first) else math.nan
    if math.isnan(observed):
        return None
    codes = cluster_codes(clusters, len(first))
    rng = np.random.default_rng(seed)
    shape = (-1,) + (1,) * (first.ndim - 1)
    as_large = 0
    for _ in range(draws):
        swap = (rng.random(codes.max() + 1) < 0.5)[codes].reshape(shape)
        gap = statistic(np.where(swap, second, first)) - statistic(np.where(swap, first, second))
        # A draw with no value counts against the difference.
        as_large += not abs(gap) < observed - 1e-12
    return (as_large + 1) / (draws + 1)
