"""A model's mean on every item, corrected by people's labels on a sample with known chances.

This is prediction-powered inference with a tuned weight (PPI++), which for a mean is the
regression estimator. Each label is weighted by the inverse of its chance:

    rate = mean(label) + slope * (mean of all predictions - mean of the sample's predictions)

The slope is fitted, so a useless model gets no weight and a biased one is corrected.

A good model's mistakes are rare, and the textbook interval fails on rare events. So each limit
allows for the skew of the errors, and counts a part of one more mistake than the sample holds.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Floats, Ints, Values, cluster_codes, sums
from analysis.estimate import Estimate, Source, Z
from analysis.rates import rate, student, worth

FEWEST_LABELS = 10
"""With fewer, no slope is fitted."""
NEAR, FAR = 0.75, 0.5
"""A limit counts so much of an unseen mistake on its own side, and so much on the other."""
NOT_RANDOM = (
    "The labelled items are not a random sample: the model's predictions for them are unlike "
    "its predictions for the rest. Draw the sample at random."
)


@dataclass(frozen=True)
class Fit:
    """A corrected mean, and how far each row moves it.

    `down` and `up` are how far one unseen mistake would move it. `draws` is the number of
    independent labels that the sample is worth.
    """

    value: float
    influence: Floats
    clusters: Ints
    down: float
    up: float
    n: int
    draws: float

    def less(self, other: "Fit") -> "Fit":
        """The difference. Rows with the same cluster number are paired."""
        return Fit(
            self.value - other.value,
            np.concatenate([self.influence, -other.influence]),
            np.concatenate([self.clusters, other.clusters]),
            max(self.down, other.up),
            max(self.up, other.down),
            min(self.n, other.n),
            min(self.draws, other.draws),
        )

    def tuned(self, unaided: "Fit") -> "Fit":
        """Takes as much of this correction to the `unaided` figure as leaves the least variance.

        Each side's slope is the best for its own mean. In a difference, pairing has already
        cancelled what the two share, and the whole correction may add more noise than it removes.
        """
        added = self.influence - unaided.influence
        own, gain = sums(self.clusters, unaided.influence), sums(self.clusters, added)
        share = float(np.clip(-(own @ gain) / (gain @ gain), 0, 1)) if gain.any() else 1
        value = unaided.value + share * (self.value - unaided.value)
        return replace(self, value=value, influence=unaided.influence + share * added)

    def estimate(self, source: Source, least: float = 0) -> Estimate:
        """With its interval, cut to the range from `least` to 1."""
        totals = sums(self.clusters, self.influence)
        spread = (student(max(self.draws - 1, 1)) / Z) ** 2 * (totals @ totals)
        skew, unseen = (totals**3).sum(), np.array([-self.down, self.up])
        limits = []
        for side, counts in ((-1, (NEAR, FAR)), (1, (FAR, NEAR))):
            # Cornish and Fisher's quantile of the Bayesian bootstrap, from its first three moments.
            shift, second, third = (unseen**power @ counts for power in (1, 2, 3))
            lean = (Z * Z - 1) / 3 * (skew + third) / (spread + second)
            limits.append(self.value + shift + lean + side * Z * math.sqrt(spread + second))
        value, low, high = np.clip([self.value, *limits], least, 1)
        return Estimate.of(value, low, high, self.n, source)


def fit(
    predicted: Floats,
    labels: Floats,
    clusters: Ints,
    weights: Floats,
    among: Floats,
    predicted_among: Floats | None = None,
    *,
    worst: float = 1,
) -> Fit:
    """Each array has every row. Labels and predictions are from 0 to 1.

    `weights` are 0 outside the sample. `among` is 1 for the sampled rows that count, which some
    must. An unseen mistake goes the share `worst` of the way to an end of the scale.
    """
    known = weights > 0
    w, b, sampled = weights[known] / weights[known].mean(), among[known], clusters[known]
    a, whole, n = np.where(b > 0, labels[known], 0), w @ b, int(b.sum())

    # A ratio is linearised: a - rate * b has mean zero, and x is the model's guess at it.
    plain = w @ a / whole
    x = (predicted - plain) * (1 if predicted_among is None else predicted_among)
    x -= x.mean()
    slope, spread, pull = 0.0, np.zeros(len(w)), np.zeros(len(w))
    if n >= FEWEST_LABELS and np.ptp(x) > 1e-9:
        # An imaginary yes and no at each end hold the slope back where the sample has seen little.
        x_all, w_all = np.append(x[known], [x.min(), x.max()]), np.append(w, [2, 2])
        spread = x_all - np.average(x_all, weights=w_all)
        pull = w_all * spread / (w_all @ spread**2)
        slope = pull @ np.append(a - plain * b, [0.5 - plain] * 2)
        spread, pull = spread[:-2], pull[:-2]
    value = plain - slope * (w @ x[known]) / whole

    # Each error as it would be had the fit not seen it, times its label's weight in the estimate.
    errors = (a - value * b - slope * x[known]) / (1 - w * b / whole - pull * spread).clip(0.25)
    influence = slope * x / (len(x) * whole / w.sum())
    influence[known] += errors * (w - pull * (w @ x[known])) / whole

    groups = np.unique(sampled, return_inverse=True)[1]
    own = influence[known]
    seen = own @ own, float((sums(groups, own) ** 2).sum())
    expected = np.clip(value + slope * x[known], 1e-6, 1 - 1e-6)
    down, up = (
        worst * _unseen(room, w * b / whole, groups, *seen) for room in (expected, 1 - expected)
    )
    return Fit(value, influence, clusters, down, up, n, worth(sums(groups, w * b)))


def _unseen(room: Floats, shares: Floats, groups: Ints, by_row: float, by_group: float) -> float:
    """How far a mistake moves the estimate, on a row taken evenly from all with `room` for one.

    Its whole cluster may be wrong with it. That counts in so far as the errors seen so far, whose
    squares sum to `by_row` and `by_group`, have not shown a cluster's rows to err apart.
    """
    moves = room * shares
    row, cluster = (float(one @ one / one.sum()) for one in (moves, sums(groups, moves)))
    return float(np.clip(row * (by_group + cluster**2) / (by_row + row**2), row, cluster))


def corrected_rate(
    predicted: Values,
    labels: Values,
    clusters: Values | None = None,
    chances: Values | None = None,
    *,
    predicted_among: Values | None = None,
    among: Values | None = None,
    source: Source = "corrected",
) -> Estimate:
    """`predicted` is from 0 to 1 on every row; `labels` is 0 or 1 on the sample, else NaN.

    `chances` are those that the rows had of being in the sample, where they were not equal. For a
    ratio, such as accuracy when confident, `among` is people's 0 or 1 for the condition
    (confident), and `predicted_among` the model's chance of it.
    """
    guesses, y = np.asarray(predicted, dtype=float), np.asarray(labels, dtype=float)
    codes = cluster_codes(clusters, len(y))
    within = np.ones(len(y)) if among is None else np.asarray(among, dtype=float)
    known = ~np.isnan(within) & (~np.isnan(y) | (within == 0))
    counts = known & (within > 0)
    if counts.sum() < FEWEST_LABELS:
        return Estimate.undefined(
            f"A correction needs people’s labels on {FEWEST_LABELS} such items, "
            f"and has {counts.sum()}."
        )
    if known.all():
        return rate(y[counts], codes[counts], source=source)
    weights = known * 1.0
    if chances is not None:
        weights[known] /= np.asarray(chances, dtype=float)[known]
    if unlike_the_rest(guesses, weights, codes):
        return Estimate.undefined(NOT_RANDOM)
    likely = None if predicted_among is None else np.asarray(predicted_among, dtype=float)
    return fit(guesses, y, codes, weights, within, likely).estimate(source)


def unlike_the_rest(predicted: Floats, weights: Floats, clusters: Ints) -> bool:
    """Whether the sample's predictions stray further than one random sample in a million's do.

    The bound on the gap between the two distribution functions is Dvoretzky, Kiefer and
    Wolfowitz's, which holds for any distribution.
    """
    places = np.unique(predicted, return_inverse=True)[1]
    gaps = (sums(places, weights) / weights.sum() - sums(places) / len(places)).cumsum()
    draws = worth(sums(clusters, weights))
    return bool(np.abs(gaps).max() > math.sqrt(math.log(2e6) / (2 * draws)))
