"""Boosted trees kept as JSON, so that running them needs no pickle and no scikit-learn version."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Node = float | list["Node"]
"""A leaf's value, or [feature, threshold, node if at most the threshold, node if above]."""


@dataclass(frozen=True)
class Trees:
    bias: float
    trees: list[Node]

    def log_odds(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        total = np.full(len(rows), self.bias)
        for tree in self.trees:
            total += _values(tree, rows)
        return total


def _values(node: Node, rows: NDArray[np.float64]) -> NDArray[np.float64] | float:
    if not isinstance(node, list):
        return node
    feature, threshold, low, high = node
    assert isinstance(feature, int)
    assert isinstance(threshold, float)
    return np.where(rows[:, feature] <= threshold, _values(low, rows), _values(high, rows))
