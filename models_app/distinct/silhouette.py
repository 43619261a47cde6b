"""The published counter: step 5 of Rodríguez-Cantelar et al. (2023), section 3.2.

k-means runs for k = 2 to N − 1. The k with the most samples above its own mean silhouette is the
count, or 1 if there is none. k-means starts at random, so the count is a mean over many runs.
The runs are done side by side in NumPy: 600 fits of scikit-learn on 8 points are all overhead.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from models_app.distinct.linkage import Matrix, renumber

RUNS = 100
MAX_ITERATIONS = 300
# Without a ceiling the search is cubic in the answers. The paper's sets have about eight.
MAX_CLUSTERS = 30

Labels = NDArray[np.intp]


def silhouette_count(vectors: Matrix, runs: int = RUNS) -> tuple[float, list[int]]:
    """The mean count over the runs, and the partition that they chose most often."""
    random = np.random.default_rng(0)
    points = vectors.astype(np.float64)
    gram = points @ points.T
    squared = np.maximum(np.diag(gram)[:, None] + np.diag(gram) - 2 * gram, 0).round(10)
    unique = len(np.unique(squared.argmin(axis=1)))
    best = np.zeros((runs, len(points)), dtype=np.intp)
    most = np.zeros(runs)
    for k in range(2, min(len(points) - 1, unique, MAX_CLUSTERS) + 1):
        labels = _k_means(squared, k, runs, random)
        scores = silhouettes(np.sqrt(squared), labels, k)
        above = (scores > scores.mean(axis=1, keepdims=True) + 1e-9).sum(axis=1)
        best[above > most] = labels[above > most]
        most = np.maximum(most, above)
    partitions = [tuple(renumber(row)) for row in best.tolist()]
    count = float(np.mean([max(partition) + 1 for partition in partitions]))
    return count, list(Counter(partitions).most_common(1)[0][0])


def silhouettes(distances: Matrix, labels: Labels, k: int) -> Matrix:
    """Each sample's silhouette in each run (a row of `labels`); 0 for a sample on its own."""
    inside = labels[:, :, None] == np.arange(k)
    sizes = inside.sum(axis=1, keepdims=True)
    totals = distances @ inside
    peers = (inside * sizes).sum(axis=2) - 1
    own = (totals * inside).sum(axis=2) / np.maximum(peers, 1)
    other = np.where(inside | (sizes == 0), np.inf, totals / np.maximum(sizes, 1)).min(axis=2)
    scores: Matrix = np.where(peers > 0, (other - own) / np.maximum(own, other).clip(1e-12), 0)
    return scores


def _k_means(squared: Matrix, k: int, runs: int, random: np.random.Generator) -> Labels:
    """Lloyd's algorithm from k-means++ starts, given only the squared distances among points."""
    seeds = [squared[random.integers(len(squared), size=runs)]]
    nearest = seeds[0]
    for _ in range(k - 1):
        weights = nearest.cumsum(axis=1)
        drawn = (weights <= random.random((runs, 1)) * weights[:, -1:]).sum(axis=1)
        seeds.append(squared[drawn])
        nearest = np.minimum(nearest, seeds[-1])
    labels: Labels = np.argmin(seeds, axis=0)
    for _ in range(MAX_ITERATIONS):
        inside = labels[:, :, None] == np.arange(k)
        sizes = inside.sum(axis=1, keepdims=True)
        shares = inside / np.maximum(sizes, 1)
        to_members = squared @ shares
        to_centres = to_members - (to_members * shares).sum(axis=1, keepdims=True) / 2
        moved = np.where(sizes > 0, to_centres, np.inf).argmin(axis=2)
        if (moved == labels).all():
            break
        labels = moved
    return labels
