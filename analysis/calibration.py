"""How well probabilities of being correct match what happened.

Every function takes `p`, the probabilities, and `y`, the outcomes as booleans or 0 and 1.
"""

import math
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints, Values, encode, sums
from analysis.estimate import Estimate, Source
from analysis.rates import NO_CASES, rate
from analysis.resampling import bootstrap_many

BINS = 20
ONE_OUTCOME = "It needs both correct and incorrect answers."


@dataclass(frozen=True)
class Bin:
    """The answers whose probability lay from `low` to `high`."""

    low: float
    high: float
    predicted: float
    observed: Estimate


def _floats(values: Values) -> Floats:
    return np.asarray(values, dtype=float)


def _bin_of(p: Floats, bins: int) -> Ints:
    return np.minimum((p * bins).astype(np.intp), bins - 1)


def ece(p: Values, y: Values, bins: int = BINS) -> float:
    """Expected calibration error: each equal-width bin's gap, weighted by its share of rows."""
    return float(np.abs(sums(_bin_of(_floats(p), bins), _floats(p) - _floats(y))).sum() / len(p))


def mce(p: Values, y: Values, bins: int = BINS) -> float:
    """Maximum calibration error: the largest gap of any bin."""
    where = _bin_of(_floats(p), bins)
    return float((np.abs(sums(where, _floats(p) - _floats(y))) / np.maximum(sums(where), 1)).max())


def ece_noise_floor(p: Values, bins: int = BINS, draws: int = 200, seed: int = 0) -> float:
    """The mean ECE that these probabilities would score if they were perfectly calibrated."""
    rng, chances = np.random.default_rng(seed), _floats(p)
    return float(np.mean([ece(chances, rng.random(len(p)) < chances, bins) for _ in range(draws)]))


def log_loss(p: Values, y: Values) -> float:
    """In nats, with probabilities kept a millionth away from 0 and 1."""
    given = np.where(_floats(y) > 0.5, _floats(p), 1 - _floats(p))
    return float(-np.log(np.clip(given, 1e-6, 1 - 1e-6)).mean())


def brier(p: Values, y: Values) -> float:
    return float(((_floats(p) - _floats(y)) ** 2).mean())


def auroc(p: Values, y: Values) -> float:
    """The chance that a correct answer outscores an incorrect one; NaN without both."""
    return _auroc(encode(_floats(p))[0], _floats(y))


def _auroc(ranks: Ints, y: Floats) -> float:
    right, wrong = sums(ranks, y), sums(ranks, 1 - y)
    pairs = right.sum() * wrong.sum()
    return float(right @ (wrong.cumsum() - wrong / 2) / pairs) if pairs else math.nan


def calibration_scores(
    p: Values, y: Values, clusters: Values | None = None, *, source: Source = "model"
) -> dict[str, Estimate]:
    """`auroc`, `ece`, `mce`, `log_loss` and `brier`, with cluster bootstrap intervals."""
    chances, outcomes = _floats(p), _floats(y)
    ranks = encode(chances)[0]

    def on(rows: Ints) -> dict[str, float]:
        p, y = chances[rows], outcomes[rows]
        return {
            "auroc": _auroc(ranks[rows], y),
            "ece": ece(p, y),
            "mce": mce(p, y),
            "log_loss": log_loss(p, y),
            "brier": brier(p, y),
        }

    reasons = {"auroc": ONE_OUTCOME} | dict.fromkeys(("ece", "mce", "log_loss", "brier"), NO_CASES)
    return bootstrap_many(
        on,
        len(chances),
        clusters,
        undefined=reasons,
        shares=("auroc", "ece", "mce", "brier"),
        inflated=("ece", "mce"),
        source=source,
    )


def reliability(p: Values, y: Values, bins: int = BINS, *, source: Source = "model") -> list[Bin]:
    """The bins that hold any answer, for a reliability diagram."""
    chances, outcomes = _floats(p), _floats(y)
    where = _bin_of(chances, bins)
    return [
        Bin(
            number / bins,
            (number + 1) / bins,
            float(chances[where == number].mean()),
            rate(outcomes[where == number], source=source),
        )
        for number in np.unique(where).tolist()
    ]


def accuracy_by_coverage(
    p: Values, y: Values, points: int = 20, *, source: Source = "model"
) -> list[tuple[float, Estimate]]:
    """(share answered, accuracy) when only the surest are answered. Equal scores stay together."""
    chances, outcomes = _floats(p), _floats(y)
    if not len(chances):
        return []
    cuts = np.quantile(chances, np.arange(points) / points, method="higher")
    kept = [chances >= cut for cut in np.unique(cuts)[::-1]]
    return [(float(rows.mean()), rate(outcomes[rows], source=source)) for rows in kept]
