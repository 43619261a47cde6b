"""One label for each item, from several annotators' votes."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from analysis.arrays import Floats, Values, sums
from analysis.errors import InputError
from analysis.rates import relative
from analysis.votes import Votes

MAX_CELLS = 30_000_000
IMAGINARY_VOTES = 3


class Consensus(NamedTuple):
    """`label` is None for a tie. `support` is the leader's share of votes, or its probability."""

    item: Any
    label: Any
    support: float


@dataclass(frozen=True)
class DawidSkene:
    """`probabilities[item, label]`, and each annotator's estimated chance of being right."""

    probabilities: Floats
    accuracy: dict[Any, float]
    labels: list[Consensus]


def majority(votes: Votes) -> list[Consensus]:
    """The label with more than half of an item's votes."""
    items, labels, counts = votes.tally()
    order = np.lexsort((-counts, items))
    leaders = order[np.unique(items[order], return_index=True)[1]]
    shares = counts[leaders] / sums(votes.items)
    return [
        Consensus(item, votes.label_names[label] if share > 0.5 else None, share)
        for item, label, share in zip(
            votes.item_names, labels[leaders].tolist(), shares.tolist(), strict=True
        )
    ]


def dawid_skene(
    votes: Votes, rounds: int = 100, tolerance: float = 1e-5, weights: Values | None = None
) -> DawidSkene:
    """Dawid and Skene (1979): EM over each annotator's confusion matrix, from the vote shares.

    P(item is k) is proportional to prior[k] times the product, over its votes, of
    P(that annotator says that label | k). Each row of an annotator's matrix also gets a few
    imaginary votes, right as often as that annotator is overall. Without them, a row fitted to
    one or two votes is certain, and overrules everybody else.

    `weights`, one for each item, say how much it counts towards an annotator's accuracy.
    """
    from scipy.sparse import csr_array

    if not len(votes):
        return DawidSkene(np.empty((0, 0)), {}, [])
    n, classes, people = len(votes.item_names), len(votes.label_names), len(votes.annotator_names)
    # A column for each (annotator, label) that occurs, so unused labels take no room.
    keys, column = np.unique(votes.annotators * classes + votes.labels, return_inverse=True)
    if max(n, len(keys)) * classes > MAX_CELLS:
        raise InputError(
            f"{classes:,} different labels on {n:,} items are too many for Dawid-Skene, "
            "which is for a fixed set of choices. Use the majority."
        )
    who, said = keys // classes, keys % classes

    def indicator(rows: Any, columns: Any, height: int) -> Any:
        return csr_array((np.ones(len(rows)), (rows, columns)), shape=(height, len(keys)))

    given = indicator(votes.items, column, n)
    by_annotator = indicator(who, np.arange(len(keys)), people)
    taken = given.T.tocsr()
    is_right, cast = said[:, None] == np.arange(classes), sums(votes.annotators)

    belief = (given @ is_right) / sums(votes.items)[:, None]
    previous = -np.inf
    for _ in range(rounds):
        counts = taken @ belief
        skill = ((sums(who, counts[is_right]) + 1) / (cast + 2))[who, None]
        usual = np.where(is_right, skill, (1 - skill) / max(classes - 1, 1))
        seen = (by_annotator @ counts)[who]
        confusion = (counts + IMAGINARY_VOTES * usual) / (seen + IMAGINARY_VOTES)
        scores = given @ np.log(confusion) + np.log((belief.sum(0) + 1) / (n + classes))
        best = scores.max(1, keepdims=True)
        belief = np.exp(scores - best)
        totals = belief.sum(1, keepdims=True)
        belief /= totals
        likelihood = float((best + np.log(totals)).sum()) / len(votes)
        if abs(likelihood - previous) < tolerance:
            break
        previous = likelihood

    w = relative(weights, n)[votes.items]
    right = sums(votes.annotators, w * belief[votes.items, votes.labels]) / sums(
        votes.annotators, w
    )
    support = belief.max(1)
    tied = (belief > support[:, None] - 1e-9).sum(1) > 1
    labels = [
        Consensus(item, None if tie else votes.label_names[label], chance)
        for item, label, chance, tie in zip(
            votes.item_names,
            belief.argmax(1).tolist(),
            support.tolist(),
            tied.tolist(),
            strict=True,
        )
    ]
    return DawidSkene(belief, dict(zip(votes.annotator_names, right.tolist(), strict=True)), labels)
