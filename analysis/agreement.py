"""How far annotators agree. Votes may be missing, and items may have any number of them.

Each coefficient is 1 - observed disagreement / expected disagreement. Its variance comes from
each cluster's influence on that ratio (the delta method), which takes one pass over the votes.
The interval is Wilson's on the observed disagreement, at the sample size that has that
variance, so it keeps its width when nobody disagreed. The variance also counts one imaginary
item on which all chose the rarest label, since a small sample often lacks one.

`clusters` gives one cluster for each of `votes.item_names`; without it, items are independent.
`weights` gives for each the inverse of its chance of being sampled, where those were not equal.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from analysis.arrays import Bools, Floats, Ints, Values, cluster_codes, encode, sums
from analysis.distances import Level, distances
from analysis.estimate import Estimate, Source
from analysis.rates import rate, relative, student, wilson, worth
from analysis.votes import Votes

MAX_PAIRS = 300
NO_OVERLAP = "No item has votes from two annotators."
ALL_ALIKE = "Every vote is the same, so there is no chance agreement to compare with."


@dataclass(frozen=True)
class PairAgreement:
    first: Any
    second: Any
    kappa: Estimate

    def as_json(self) -> dict[str, Any]:
        return {"annotators": [self.first, self.second], "kappa": self.kappa.as_json()}


def _coefficient(
    seen: Floats,
    chance: Floats,
    sizes: Floats | float,
    weights: Floats,
    expected: float,
    rarest: float,
    clusters: Ints,
    source: Source,
) -> Estimate:
    """`seen` and `chance` are each item's disagreement within itself and with all votes.

    `rarest` is the latter for an item where everybody chose the most unusual label.
    """
    if expected < 1e-12:
        return Estimate.undefined(ALL_ALIKE)
    items, weights = worth(weights), sizes * weights / (sizes * weights).sum()
    observed = float(seen @ weights)
    ratio = observed / expected
    totals = sums(
        encode(clusters)[0], weights * (seen - observed - 2 * ratio * (chance - expected))
    )
    groups = len(totals)
    unseen = (observed + 2 * ratio * (rarest - expected)) / (items + 1)
    variance = float(totals @ totals) * groups / max(groups - 1, 1) + unseen**2
    observed = min(max(observed, 0.0), 1.0)
    spread = observed * (1 - observed)
    size = spread / variance if min(variance, spread) > 1e-18 else min(groups, items)
    least, most = wilson(observed, size, student(max(groups - 1, 1)))
    value, low, high = (1 - share / expected for share in (observed, most, least))
    return Estimate.of(value, max(low, -1), high, len(seen), source)


def _overlap(votes: Votes, clusters: Values | None) -> tuple[Floats, Bools, Ints]:
    """Each item's number of votes, whether that is two or more, and the clusters of those."""
    sizes = sums(votes.items)
    return sizes, sizes > 1, cluster_codes(clusters, len(sizes))[sizes > 1]


def alpha(
    votes: Votes,
    level: Level = "nominal",
    clusters: Values | None = None,
    *,
    weights: Values | None = None,
    source: Source = "people",
) -> Estimate:
    """Krippendorff's alpha. Items with one vote have no pair, and are left out."""
    sizes, paired, groups = _overlap(votes, clusters)
    if not paired.any():
        return Estimate.undefined(NO_OVERLAP)
    items, labels, counts = votes.tally()
    kept = paired[items]
    items, labels, counts = (paired.cumsum() - 1)[items[kept]], labels[kept], counts[kept]
    w = relative(weights, len(sizes))[paired]
    apart = distances(level, items, labels, counts, votes.label_names, w)
    sizes, total = sizes[paired], counts.sum()
    seen = apart.within / (sizes * (sizes - 1))
    from_others = apart.from_all[labels] * total / (total - 1)
    chance = sums(items, counts * from_others) / sizes
    expected = float(np.average(chance, weights=sizes * w))
    return _coefficient(seen, chance, sizes, w, expected, from_others.max(), groups, source)


def agreement(
    votes: Votes,
    level: Level = "nominal",
    clusters: Values | None = None,
    *,
    weights: Values | None = None,
    source: Source = "people",
) -> dict[str, Estimate]:
    """`alpha` at the level, and on exact matches `raw`, `fleiss_kappa` and `unanimity`.

    Raw agreement is the share of an item's pairs of votes that match, averaged over items.
    With uneven votes, Fleiss' kappa follows Gwet: chance comes from each item's shares of
    labels, averaged over every item that has a vote.
    """
    sizes, paired, groups = _overlap(votes, clusters)
    if not paired.any():
        names = ("raw", "alpha", "fleiss_kappa", "unanimity")
        return dict.fromkeys(names, Estimate.undefined(NO_OVERLAP))
    items, labels, counts = votes.tally()
    matching = sums(items, counts * (counts - 1))[paired] / (sizes * (sizes - 1))[paired]
    shares, every = counts / sizes[items], relative(weights, len(sizes))
    from_all = 1 - (sums(labels, shares * every[items]) / len(sizes))[labels]
    chance, even, w = sums(items, shares * from_all), np.ones(len(matching)), every[paired]
    expected = float(np.average(chance, weights=every))
    return {
        "raw": _coefficient(1 - matching, even, 1, w, 1, 1, groups, source),
        "alpha": alpha(votes, level, clusters, weights=weights, source=source),
        "fleiss_kappa": _coefficient(
            1 - matching, chance[paired], 1, w, expected, from_all.max(), groups, source
        ),
        "unanimity": rate(matching == 1, groups, weights=w, source=source),
    }


def cohen_kappa(
    first: Values,
    second: Values,
    clusters: Values | None = None,
    *,
    weights: Values | None = None,
    source: Source = "people",
) -> Estimate:
    """Cohen's kappa between two annotators' labels for the same items."""
    n = len(first)
    if not n:
        return Estimate.undefined(NO_OVERLAP)
    codes, names = encode([*first, *second])
    a, b, w = codes[:n], codes[n:], relative(weights, n)
    of_a, of_b = (sums(labels, w, len(names)) / (2 * n) for labels in (a, b))
    chance, rarest = 1 - of_b[a] - of_a[b], 1 - (of_a + of_b).min()
    expected, groups = float(np.average(chance, weights=w)), cluster_codes(clusters, n)
    return _coefficient((a != b) * 1.0, chance, 1, w, expected, rarest, groups, source)


def pairwise_cohen(
    votes: Votes,
    clusters: Values | None = None,
    *,
    weights: Values | None = None,
    busiest: int = 10,
    shared: int = 10,
    source: Source = "people",
) -> list[PairAgreement]:
    """Cohen's kappa for each pair, among the busiest annotators, who share enough items."""
    chosen = sorted(np.argsort(-sums(votes.annotators), kind="stable")[:busiest].tolist())
    groups = cluster_codes(clusters, len(votes.item_names))
    said = np.full((len(chosen), len(groups)), -1)
    for row, annotator in zip(said, chosen, strict=True):
        theirs = votes.annotators == annotator
        row[votes.items[theirs]] = votes.labels[theirs]
    pairs, w = [], relative(weights, len(groups))
    for (first, a), (second, b) in combinations(zip(chosen, said, strict=True), 2):
        both = (a >= 0) & (b >= 0)
        if both.sum() >= shared:
            kappa = cohen_kappa(
                a[both].tolist(), b[both].tolist(), groups[both], weights=w[both], source=source
            )
            names = votes.annotator_names
            pairs.append(PairAgreement(names[first], names[second], kappa))
    return pairs


def pairs_of_answers(votes: Votes) -> tuple[Votes, Ints]:
    """Groupings as votes on whether two answers say the same, which needs no names for groups.

    Each label gives the group of each of its item's answers. Returns the new votes, and the item
    that each new item came from. A large set is stood for by a seeded sample of its pairs.
    """
    lengths = np.array([len(groups) for groups in votes.label_names], dtype=np.intp)
    columns: list[list[Any]] = [[np.empty(0, np.intp)] for _ in range(4)]
    count = 0
    for length in np.unique(lengths).tolist():
        pairs = np.transpose(np.triu_indices(length, 1))
        first, second = np.random.default_rng(0).permutation(pairs)[:MAX_PAIRS].T
        groups = np.array([name for name in votes.label_names if len(name) == length])
        theirs = lengths[votes.labels] == length
        same = groups[:, first] == groups[:, second]
        items, places = np.unique(votes.items[theirs], return_inverse=True)
        parts = (
            (count + places[:, None] * len(first) + np.arange(len(first))).ravel(),
            np.repeat(votes.annotators[theirs], len(first)),
            same[((lengths == length).cumsum() - 1)[votes.labels[theirs]]].ravel(),
            np.repeat(items, len(first)),
        )
        for column, part in zip(columns, parts, strict=True):
            column.append(part)
        count += len(items) * len(first)
    items, annotators, labels, origins = map(np.concatenate, columns)
    paired = Votes(items, annotators, labels, range(count), votes.annotator_names, [False, True])
    return paired, origins
