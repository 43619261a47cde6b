"""A model's rate on every item, corrected by people's labels on a random sample of them.

This is prediction-powered inference with a tuned weight (PPI++), which for a mean is the
regression estimator:

    rate = mean(label) + slope * (mean of all predictions - mean of the sample's predictions)

The slope is fitted, so a useless model gets no weight and a biased one is corrected.

The textbook interval has no width when the sample happens to hold none of the model's mistakes.
So the slope and the interval also count four imaginary labels, a yes and a no at the lowest and
at the highest prediction. With a useless model that gives Agresti and Coull's interval; with a
perfect one, it allows for one unseen mistake each way.
"""

import math

import numpy as np

from analysis.arrays import Bools, Floats, Values, cluster_codes, sums
from analysis.estimate import Estimate, Source
from analysis.rates import rate, student

FEWEST_LABELS = 10
NOT_RANDOM = (
    "The labelled items are not a random sample: the model's predictions for them are unlike "
    "its predictions for the rest. Draw the sample at random."
)


def corrected_rate(
    predicted: Values,
    labels: Values,
    clusters: Values | None = None,
    *,
    predicted_among: Values | None = None,
    among: Values | None = None,
    source: Source = "corrected",
) -> Estimate:
    """`predicted` is from 0 to 1 on every row; `labels` is 0 or 1 on the sample, else NaN.

    For a ratio, such as accuracy when confident, `among` is people's 0 or 1 for the condition
    (confident), and `predicted_among` the model's chance of it.
    """
    chances, y = np.asarray(predicted, dtype=float), np.asarray(labels, dtype=float)
    codes = cluster_codes(clusters, len(y))
    within = np.ones(len(y)) if among is None else np.asarray(among, dtype=float)
    known = ~np.isnan(within) & (~np.isnan(y) | (within == 0))
    b = within[known]
    a = np.where(b > 0, y[known], 0)
    if b.sum() < FEWEST_LABELS:
        return Estimate.undefined(
            f"A correction needs people’s labels on {FEWEST_LABELS} such items, "
            f"and has {int(b.sum())}."
        )
    if known.all():
        return rate(a[b > 0], codes[b > 0], source=source)
    if _unlike_the_rest(chances, known, len(np.unique(codes[known]))):
        return Estimate.undefined(NOT_RANDOM)

    # A ratio is linearised: a - rate * b has mean zero, and x is the model's guess at it.
    plain = a.sum() / b.sum()
    weight = 1.0 if predicted_among is None else np.asarray(predicted_among, dtype=float)
    x = (chances - plain) * weight
    x -= x.mean()
    a_all = np.append(a, [0, 1, 0, 1])
    b_all = np.append(b, [1, 1, 1, 1])
    x_all = np.append(x[known], [x.min(), x.min(), x.max(), x.max()])
    spread = x_all - x_all.mean()
    pull = spread / (spread @ spread) if np.ptp(x) > 1e-9 else np.zeros(len(spread))
    slope = pull @ (a_all - plain * b_all)

    value = (a.sum() - slope * x[known].sum()) / b.sum()
    centre = (a_all.sum() - slope * x_all.sum()) / b_all.sum()
    # Each error as it would be had the fit not seen it, times its label's weight in the estimate.
    errors = (a_all - centre * b_all - slope * x_all) / (1 - 1 / b_all.sum() - pull * spread)
    errors *= (1 - pull * x_all.sum()) / b_all.sum()
    influence = slope * x / (len(x) * b_all.mean())
    influence[known] += errors[:-4]
    totals = sums(codes, influence)
    # A cluster's labels may all be wrong together, so an imaginary one weighs as a cluster does.
    per_cluster = sums(codes[known], b)
    imaginary = errors[-4:] @ errors[-4:] * (per_cluster @ per_cluster) / b.sum()
    sampled = max(int(np.count_nonzero(per_cluster)) - 1, 1)
    half = student(sampled) * math.sqrt(totals @ totals + imaginary)
    value, low, high = np.clip([value, centre - half, centre + half], 0, 1)
    return Estimate.of(value, low, high, int(b.sum()), source)


def _unlike_the_rest(chances: Floats, known: Bools, draws: int) -> bool:
    """Whether the sample's predictions stray further than one random sample in a million's do.

    The bound on the gap between the two distribution functions is Dvoretzky, Kiefer and
    Wolfowitz's, which holds for any distribution.
    """
    places = np.unique(chances, return_inverse=True)[1]
    gaps = (sums(places, known) / known.sum() - sums(places) / len(places)).cumsum()
    return bool(np.abs(gaps).max() > math.sqrt(math.log(2e6) / (2 * draws)))
