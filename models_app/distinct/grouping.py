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
from models_app.distinct.linkage import Indices, Matrix, link, members, most_central, renumber
from models_app.distinct.sets import Count

WEIGHTS = Path(__file__).with_name("weights.json")
EVASION = -1
CUT = 0.6
"""Groups merge while their answers' mean chance of differing is below this."""

Weights = Mapping[str, Mapping[str, float]]


@cache
def fitted_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights


def weights_revision() -> str:
    return hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:12]


def group_answers(answers: Sequence[str], claims: Claims, weights: Weights) -> Count:
    # Answers that read the same are one point, so they can never be told apart.
    copies = members(renumber(claim.reply.casefold().strip(" .!") for claim in claims.each))
    evading = _probability(evasion_features(claims), weights["evasion"])
    points = [
        same
        for same in copies
        if evading[same].mean() < 0.5 and claims.each[same[0]].reply.strip(" .?!…-")
    ]
    firsts = np.array([same[0] for same in points], np.intp)

    def distances(chosen: Indices) -> Matrix:
        return 1 - _probability(pair_features(claims, firsts[chosen]), weights["same"])

    labels = [EVASION] * len(answers)
    for same, label in zip(points, link(claims.spans[firsts], distances, CUT), strict=True):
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


def _probability(features: Mapping[str, Matrix], weights: Mapping[str, float]) -> Matrix:
    probability: Matrix = expit(sum(weights[name] * value for name, value in features.items()))
    return probability
