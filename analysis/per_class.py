"""Precision, recall and F1 of each class."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from analysis.arrays import Values, encode, sums
from analysis.rates import relative


@dataclass(frozen=True)
class ClassScore:
    support: int
    precision: float
    """0 for a class that is never predicted."""
    recall: float
    f1: float


def class_scores(
    truth: Values, predicted: Values, weights: Values | None = None
) -> dict[Any, ClassScore]:
    """For each class that is true of some row. `support` counts those, whatever they weigh."""
    codes, classes = encode([*truth, *predicted])
    true, guessed, w = codes[: len(truth)], codes[len(truth) :], relative(weights, len(truth))
    columns = ((true, None), (true, w * (true == guessed)), (true, w), (guessed, w))
    totals = (sums(labels, own, len(classes)).tolist() for labels, own in columns)
    return {
        name: ClassScore(int(rows), hits / (said or 1), hits / real, 2 * hits / (real + said))
        for name, rows, hits, real, said in zip(classes, *totals, strict=True)
        if rows
    }


def macro(scores: Mapping[Any, ClassScore], measure: str = "f1") -> float:
    return fmean(getattr(score, measure) for score in scores.values())
