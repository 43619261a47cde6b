"""The array types of this package, and labels as small integers."""

from collections import defaultdict
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Values = Any
"""A list or a one-dimensional array."""


def encode(values: Values) -> tuple[Ints, list[Any]]:
    """Each value's number, from 0, and the distinct values that the numbers stand for."""
    if isinstance(values, np.ndarray) and values.dtype != object:
        if (
            values.dtype.kind == "i"
            and len(values)
            and 0 <= values.min() <= values.max() < 8 * len(values)
        ):
            # Numbers that are already codes need no sorting.
            used = np.bincount(values) > 0
            return (used.cumsum() - 1)[values], np.flatnonzero(used).tolist()
        distinct, codes = np.unique(values, return_inverse=True)
        return codes, distinct.tolist()
    # np.asarray would make 7 and "7" one label, and pad every text to the longest.
    numbers: dict[Any, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, values), np.intp, len(values)), list(numbers)


def cluster_codes(clusters: Values | None, n: int) -> Ints:
    """Each row's cluster number. Without clusters, each row is its own."""
    if clusters is None:
        return np.arange(n)
    if len(clusters) != n:
        raise ValueError(f"{len(clusters)} clusters were given for {n} rows")
    return encode(clusters)[0]


def sums(codes: Ints, weights: Values | None = None, size: int = 0) -> Floats:
    """The total weight, or the count, of the rows with each code."""
    return np.bincount(codes, weights, size).astype(np.float64, copy=False)
