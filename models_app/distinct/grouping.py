"""The default counter's last step: from what the answers assert to groups of them.

Two logistic regressions weigh the evidence: one says which answers evade, the other how likely two
of the rest are to say the same. `python -m benchmarks.fit_distinct` writes their weights.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from models_app.distinct.claims import Claims
from models_app.distinct.features import evasion_features, pair_features
from models_app.distinct.linkage import Indices, Matrix, cut, link, members, most_central, renumber
from models_app.distinct.sets import Count
from models_app.distinct.wording import is_a_shrug

WEIGHTS = Path(__file__).with_name("weights.json")
EVASION = -1
CUT = 0.6
"""Groups merge while their answers' mean chance of differing is below this."""
SPREAD = 0.35
DRAWS = 100
FEW = 24
"""More different answers than this are grouped once, with no draws."""

Weights = Mapping[str, Mapping[str, float]]


@cache
def fitted_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights


def weights_revision() -> str:
    return hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:12]


def group_answers(answers: Sequence[str], claims: Claims, weights: Weights) -> Count:
    # Answers that read the same are one point, so they can never be told apart.
    texts = [claim.reply.casefold().strip(" .!") for claim in claims.each]
    points = sorted(members(renumber(texts)), key=lambda same: texts[same[0]])
    firsts = np.array([same[0] for same in points], np.intp)
    each_evades = _probability(evasion_features(claims), weights["evasion"])
    evades = np.array([1 if is_a_shrug(texts[p[0]]) else each_evades[p].mean() for p in points])
    negated = np.array([claims.each[first].negated for first in firsts])
    affirmed = np.array([claims.each[first].stance >= 0 for first in firsts]) & ~negated

    def distances(chosen: Indices) -> Matrix:
        same = _probability(pair_features(claims, firsts[chosen]), weights["same"])
        # However many words they share, saying a thing and denying it are two answers.
        opposed = np.outer(negated[chosen], affirmed[chosen]) & (not claims.yes_or_no)
        return np.where(opposed | opposed.T, 1, 1 - same)

    if len(points) <= FEW:
        found = _typical_grouping(evades, distances(np.arange(len(points))))
    else:
        found, kept = np.full(len(points), EVASION), np.flatnonzero(evades < 0.5)
        found[kept] = link(claims.spans[firsts[kept]], lambda some: distances(kept[some]), CUT)
    labels = [EVASION] * len(answers)
    for same, label in zip(points, found.tolist(), strict=True):
        for position in same:
            labels[position] = label
    clusters = renumber(labels)
    groups = members(labels)
    largest = max(groups, key=lambda group: (labels[group[0]] != EVASION, len(group)))
    return Count(
        len(groups),
        clusters,
        answers[largest[most_central(claims.replies[largest])]],
        clusters[labels.index(EVASION)] if EVASION in labels else None,
    )


def _typical_grouping(evades: Matrix, distances: Matrix) -> Indices:
    """Draws plausible groupings. Of those nearest their mean count, gives the likeliest.

    Three answers that each evade with chance 0.4 probably hold an evasion among them, which
    deciding on each alone would miss.
    """
    random = np.random.default_rng(0)
    drawn = np.full((DRAWS, len(evades)), EVASION)
    for labels, threshold in zip(
        drawn, np.linspace(CUT - SPREAD, CUT + SPREAD, DRAWS), strict=True
    ):
        kept = np.flatnonzero(random.random(len(evades)) >= evades)
        labels[kept] = cut(distances[np.ix_(kept, kept)], threshold)
    counts = np.array([len(set(labels)) for labels in drawn])
    evading, together = drawn == EVASION, drawn[:, :, None] == drawn[:, None, :]
    oddness = ((together - together.mean(axis=0)) ** 2).sum(axis=(1, 2))
    oddness += np.abs(evading - evades).sum(axis=1)
    chosen: Indices = drawn[np.lexsort((oddness, np.abs(counts - counts.mean())))[0]]
    return chosen


def _probability(features: Mapping[str, Matrix], weights: Mapping[str, float]) -> Matrix:
    probability: Matrix = expit(sum(weights[name] * value for name, value in features.items()))
    return probability
