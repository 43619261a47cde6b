"""The cluster bootstrap, for statistics whose variance has no simple formula."""

from collections.abc import Callable, Collection, Iterator, Mapping

import numpy as np

from analysis.arrays import Ints, Values, cluster_codes
from analysis.estimate import Estimate, Source, Z
from analysis.rates import ANYWHERE, NO_CASES, ONE_CLUSTER, with_width

DRAWS = 1000
LARGE = 10_000
"""Past so many rows a statistic is near normal, so a tenth of the draws give its interval."""


def resamples(codes: Ints, draws: int, seed: int) -> Iterator[Ints]:
    """Row numbers, for each draw, of as many clusters as there are, picked with replacement."""
    rng = np.random.default_rng(seed)
    rows, groups = np.arange(len(codes)), int(codes.max()) + 1
    for _ in range(draws):
        times = np.bincount(rng.integers(groups, size=groups), minlength=groups)
        yield np.repeat(rows, times[codes])


def bootstrap(
    statistic: Callable[[Ints], float],
    n: int,
    clusters: Values | None = None,
    *,
    source: Source = "people",
    undefined: str = NO_CASES,
    draws: int = DRAWS,
    seed: int = 0,
) -> Estimate:
    """`statistic(rows)` on all `n` rows, with a percentile interval.

    The statistic is from 0 to 1, or NaN where it has no value; `undefined` then gives the reason.
    """
    return bootstrap_many(
        lambda rows: {"": statistic(rows)},
        n,
        clusters,
        undefined={"": undefined},
        shares=[""],
        source=source,
        draws=draws,
        seed=seed,
    )[""]


def bootstrap_many(
    statistics: Callable[[Ints], Mapping[str, float]],
    n: int,
    clusters: Values | None = None,
    *,
    undefined: Mapping[str, str],
    shares: Collection[str] = (),
    inflated: Collection[str] = (),
    source: Source = "people",
    draws: int = DRAWS,
    seed: int = 0,
) -> dict[str, Estimate]:
    """Several statistics on the same draws. `undefined` names each, with its reason for NaN.

    Those named in `shares` lie from 0 to 1. Resampling adds noise, which raises a sum of absolute
    gaps such as ECE, so the draws of those named in `inflated` are centred on the value.
    """
    codes = cluster_codes(clusters, n)
    if n == 0 or codes.max() == 0:
        return dict.fromkeys(undefined, Estimate.undefined(ONE_CLUSTER if n else NO_CASES))
    values, large = statistics(np.arange(n)), n > LARGE
    drawn = [statistics(rows) for rows in resamples(codes, draws // 10 if large else draws, seed)]
    estimates = {}
    for name, reason in undefined.items():
        spread = np.array([draw[name] for draw in drawn], dtype=float)
        spread = spread[np.isfinite(spread)]
        if np.isfinite(values[name]) and len(spread):
            if name in inflated:
                spread = np.maximum(spread - np.median(spread) + values[name], 0)
            low, high = np.quantile(spread, [0.025, 0.975])
            if large:
                low = max(values[name] - Z * spread.std(), spread.min())
                high = min(values[name] + Z * spread.std(), spread.max())
            within = (0, 1) if name in shares else ANYWHERE
            low, high = with_width(values[name], low, high, int(codes.max()) + 1, within)
            estimates[name] = Estimate.of(values[name], low, high, n, source)
        else:
            estimates[name] = Estimate.undefined(reason)
    return estimates
