"""Average-linkage clustering whose cost grows about linearly with the number of texts."""

from collections.abc import Callable, Hashable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

Indices = NDArray[np.intp]
Matrix = NDArray[np.floating]
Distances = Callable[[Indices], Matrix]
"""Gives the square matrix of distances among the chosen texts."""

BLOCK = 1000
ROUNDS = 4


def renumber(labels: Iterable[Hashable]) -> list[int]:
    """The same partition, with groups numbered from 0 in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def members(labels: Iterable[int]) -> list[list[int]]:
    """The positions in each group, in order of first appearance."""
    groups: dict[int, list[int]] = {}
    for position, label in enumerate(labels):
        groups.setdefault(label, []).append(position)
    return list(groups.values())


def most_central(vectors: Matrix) -> int:
    """The row nearest the mean of unit vectors. The first wins a tie, as between any two rows."""
    return int(np.argmax(np.round(vectors @ vectors.mean(axis=0), 5)))


def link(vectors: Matrix, distances: Distances, threshold: float, block: int = BLOCK) -> list[int]:
    """Group texts whose mean distance is at most `threshold`.

    Up to `block` texts this is exact. More are cut into blocks of neighbours, so that no larger
    matrix is ever built. A cut may divide a group, so each group's most central text goes into
    another round with other cuts.
    """
    groups = [[position] for position in range(len(vectors))]
    random = np.random.default_rng(0)
    for _ in range(ROUNDS):
        heads = np.array(
            [g[most_central(vectors[g])] if len(g) > 1 else g[0] for g in groups], np.intp
        )
        groups = [
            [position for joined in part[cluster] for position in groups[joined]]
            for part in _blocks(vectors, heads, np.arange(len(heads)), block, random)
            for cluster in members(_cut(distances(heads[part]), threshold))
        ]
        if len(heads) <= block:
            break
    group_of = {position: label for label, group in enumerate(groups) for position in group}
    return renumber(group_of[position] for position in range(len(vectors)))


def _cut(distances: Matrix, threshold: float) -> list[int]:
    if len(distances) == 1:
        return [0]
    tree = linkage(squareform(np.maximum(distances, 0), checks=False), method="average")
    return renumber(fcluster(tree, threshold, criterion="distance"))


def _blocks(
    vectors: Matrix, heads: Indices, part: Indices, size: int, random: np.random.Generator
) -> Iterator[Indices]:
    """Halve `part` along a direction of high variance until each piece fits."""
    if len(part) <= size:
        if len(part):
            yield part
        return
    centred = vectors[heads[part]] - vectors[heads[part]].mean(axis=0)
    # One step of power iteration leans towards the main axes and still differs between rounds.
    direction = centred.T @ (centred @ random.normal(size=centred.shape[1]))
    for half in np.array_split(part[np.argsort(centred @ direction, kind="stable")], 2):
        yield from _blocks(vectors, heads, half, size, random)
