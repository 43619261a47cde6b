"""Logistic regressions from measures to log-odds. Each is fitted on the default models' outputs."""

import json
import math
from functools import cache
from pathlib import Path

from models_app.graders.correctness.measures import Measures

HEADS = Path(__file__).with_name("heads.json")


def _inferred(name: str) -> list[str]:
    return [f"{name}_{end}" for end in ("follows_log", "denied_log")]


_FIRST = [
    *_inferred("gold"),
    *("recall", "precision", "number_missing", "number_clash", "english"),
    *("trees_for", "trees_against", "trees_on_a_name", "question_length", "answer_length"),
]
INPUTS = {
    # After one short pair of texts, which settles most English answers.
    "first": _FIRST,
    "sentence": [
        *(*_FIRST, *_inferred("answer"), *_inferred("asked")),
        *("near", "near_in_other_words", "near_abroad"),
    ],
    "long": [
        *("gold_follows", "gold_denied", "answer_denied", "recall", "precision"),
        *("claims_follow", "all_claims_follow", "a_claim_follows"),
        *("gold_covered", "answer_covered"),
    ],
    # Of a long answer that is right: whether it also has an error.
    "extra": ["a_claim_denied", "a_like_claim_denied", "a_number_denied", "recall"],
}
_OF_THE_EMBEDDER = ("near", "near_in_other_words", "near_abroad", "gold_covered", "answer_covered")


@cache
def _shipped() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(HEADS.read_text(encoding="utf-8"))
    return weights


def log_odds(head: str, measures: Measures, own_embedder: bool = True) -> float:
    """Another embedder's cosines lie on another scale, so they are left out."""
    weights = _shipped()[head]
    read = (name for name in INPUTS[head] if own_embedder or name not in _OF_THE_EMBEDDER)
    return weights["bias"] + sum(weights[name] * measures[name] for name in read)


def unfitted(measures: Measures) -> float:
    """For another NLI model: the answer implies the gold one, or is implied and not at odds."""
    follows = max(measures["gold_follows"], measures.get("claims_follow", 0.0))
    p = max(follows, measures["answer_follows"] * measures["precision"])
    p *= 1 - min(measures["gold_denied"], measures["answer_denied"])
    return logit(p)


def logit(p: float) -> float:
    return math.log((p + 1e-3) / (1 - p + 1e-3))
