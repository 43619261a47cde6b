"""Precision, recall and F1 of each class."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from analysis.arrays import Values
from analysis.classification import confusion


@dataclass(frozen=True)
class ClassScore:
    support: int
    precision: float
    """0 for a class that is never predicted."""
    recall: float
    f1: float


def class_scores(truth: Values, predicted: Values) -> dict[Any, ClassScore]:
    """For each class that is true of some row."""
    table = confusion(truth, predicted)
    scores = {}
    for at, (name, row) in enumerate(zip(table.classes, table.counts, strict=True)):
        hits, support, said = row[at], sum(row), sum(other[at] for other in table.counts)
        if support:
            f1 = 2 * hits / (support + said)
            scores[name] = ClassScore(support, hits / max(said, 1), hits / support, f1)
    return scores


def macro(scores: Mapping[Any, ClassScore], measure: str = "f1") -> float:
    return fmean(getattr(score, measure) for score in scores.values())
