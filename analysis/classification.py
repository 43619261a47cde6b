"""Predicted classes scored against true ones. Classes are any hashable values."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.arrays import Floats, Ints, Values, encode, sums
from analysis.estimate import Estimate, Source
from analysis.rates import NO_CASES, rate, relative
from analysis.resampling import bootstrap_many


@dataclass(frozen=True)
class Confusion:
    """`counts[i][j]` rows were truly `classes[i]` and predicted as `classes[j]`."""

    classes: list[Any]
    counts: list[list[int]]


def _codes(truth: Values, predicted: Values) -> tuple[Ints, Ints, list[Any]]:
    if len(truth) != len(predicted):
        raise ValueError(f"{len(predicted)} predictions were given for {len(truth)} rows")
    codes, classes = encode([*truth, *predicted])
    return codes[: len(truth)], codes[len(truth) :], classes


def _f1(truth: Ints, predicted: Ints, size: int, w: Floats) -> dict[str, float]:
    support = sums(truth, w, size)
    seen = support + sums(predicted, w, size)
    f1 = 2 * sums(truth, w * (truth == predicted), size) / np.where(seen > 0, seen, 1)
    return {"macro_f1": float(f1[seen > 0].mean()), "weighted_f1": float(f1 @ support / w.sum())}


def classification_scores(
    truth: Values,
    predicted: Values,
    clusters: Values | None = None,
    *,
    weights: Values | None = None,
    source: Source = "people",
) -> dict[str, Estimate]:
    """`accuracy`, `macro_f1` and `weighted_f1`. The source is that of the true classes."""
    true_codes, predicted_codes, classes = _codes(truth, predicted)
    w = relative(weights, len(true_codes))
    f1 = bootstrap_many(
        lambda rows: _f1(true_codes[rows], predicted_codes[rows], len(classes), w[rows]),
        len(true_codes),
        clusters,
        undefined={"macro_f1": NO_CASES, "weighted_f1": NO_CASES},
        shares=("macro_f1", "weighted_f1"),
        source=source,
    )
    accuracy = rate(true_codes == predicted_codes, clusters, weights=w, source=source)
    return {"accuracy": accuracy, **f1}


def confusion(truth: Values, predicted: Values) -> Confusion:
    true_codes, predicted_codes, classes = _codes(truth, predicted)
    size = len(classes)
    counts = np.bincount(true_codes * size + predicted_codes, minlength=size * size)
    return Confusion(classes, counts.reshape(size, size).tolist())
