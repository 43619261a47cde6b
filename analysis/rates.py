"""Rates and means, with intervals that allow for rows that share a question or a dialogue.

The variance is the cluster sandwich: with G clusters and e_g the sum of a cluster's deviations
from the mean, var = G / (G - 1) * sum(e_g^2) / n^2. A rate gets Wilson's interval at the
effective sample size p (1 - p) / var, which stays inside 0 to 1 and has width at 0% and 100%.
"""

import math

import numpy as np
from scipy.special import stdtrit

from analysis.arrays import Floats, Ints, Values, cluster_codes, sums
from analysis.estimate import Estimate, Source, Z

ANYWHERE = (-math.inf, math.inf)
NO_CASES = "There is nothing to compute it from yet."
ONE_CLUSTER = "An interval needs at least two independent cases."


def rate(
    outcomes: Values,
    clusters: Values | None = None,
    *,
    source: Source = "people",
    empty: str = NO_CASES,
) -> Estimate:
    """The share of true outcomes. For a ratio such as accuracy when confident, pass that subset."""
    y = np.asarray(outcomes, dtype=float)
    if not len(y):
        return Estimate.undefined(empty)
    p = float(y.mean())
    low, high = wilson(p, effective_size(y, cluster_codes(clusters, len(y))))
    return Estimate.of(p, low, high, len(y), source)


def mean(
    values: Values,
    clusters: Values | None = None,
    *,
    source: Source = "people",
    empty: str = NO_CASES,
    within: tuple[float, float] = ANYWHERE,
) -> Estimate:
    """The mean, with Student's interval on the clusters, cut to the range `within`.

    Scores that crowd one end of a scale have a long tail, which a few clusters often miss. So
    each limit's variance also counts one more cluster, half-way to the scale's end on its side.
    """
    y = np.asarray(values, dtype=float)
    if not len(y):
        return Estimate.undefined(empty)
    codes = cluster_codes(clusters, len(y))
    if codes.max() < 1:
        return Estimate.undefined(ONE_CLUSTER)
    value = float(y.mean())
    groups = int(codes.max()) + 1
    error = math.sqrt(variance_of_mean(y, codes))
    tails = ((end - value) / 2 / (groups + 1) if math.isfinite(end) else 0 for end in within)
    down, up = (student(groups - 1) * math.hypot(error, tail) * (error > 1e-9) for tail in tails)
    low, high = with_width(value, value - down, value + up, groups, within)
    return Estimate.of(value, low, high, len(y), source)


def with_width(
    value: float, low: float, high: float, groups: int, within: tuple[float, float]
) -> tuple[float, float]:
    """An interval cut to the range `within`, and never a mere point.

    Clusters that are all alike show no spread, yet a share of others may have gone unseen, up to
    Wilson's bound. Those could lie at an end of the range, or where it has none, one unit away.
    """
    if high - low > 1e-9 * max(abs(value), 1):
        return max(low, within[0]), min(high, within[1])
    unseen = wilson(0, groups)[1]
    down, up = (end - value if math.isfinite(end) else math.copysign(1, end) for end in within)
    return value + unseen * down, value + unseen * up


def wilson(p: float, n: float, z: float = Z) -> tuple[float, float]:
    centre = (p + z * z / (2 * n)) / (1 + z * z / n)
    half = z * math.sqrt(p * (1 - p) / n + z * z / (4 * n * n)) / (1 + z * z / n)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def student(degrees: float) -> float:
    """The quantile of a two-sided 95% interval."""
    return float(stdtrit(degrees, 0.975))


def variance_of_mean(y: Floats, codes: Ints) -> float:
    totals = sums(codes, y - y.mean())
    return float(totals @ totals) * len(totals) / max(len(totals) - 1, 1) / len(y) ** 2


def effective_size(y: Floats, codes: Ints) -> float:
    """How many independent rows these are worth: never more than there are."""
    n, groups = len(y), int(codes.max()) + 1
    spread = float(y.mean() * (1 - y.mean()))
    if groups == n:
        return n
    if groups == 1 or spread == 0:
        # Nothing shows how alike a cluster's rows are, so take them to be the same.
        return float(n * n / (sums(codes) ** 2).sum())
    size = spread / max(variance_of_mean(y, codes), spread / n)
    return max(size * (Z / student(groups - 1)) ** 2, 1.0)
