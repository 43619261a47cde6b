"""What the heads read: the models' outputs on an answer, beside its overlap with the gold one."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from models_app.graders.correctness.claims import Claim, Compared, grams, share
from models_app.graders.correctness.numbers import same_digits, values
from models_app.graders.correctness.words import Glance
from models_app.nli import CONTRADICTION, ENTAILMENT

Measures = dict[str, float]
Chances = NDArray[np.float32]

_NAME_LENGTH = 3
_ALL_BUT_A_WORD = 0.8


def inferred(name: str, chances: Chances) -> Measures:
    follows, denied = float(chances[ENTAILMENT]), float(chances[CONTRADICTION])
    return {
        f"{name}_follows": follows,
        f"{name}_denied": denied,
        f"{name}_follows_log": math.log(follows + 1e-3) / 3,
        f"{name}_denied_log": math.log(denied + 1e-3) / 3,
    }


def overlap(glance: Glance, compared: Compared, gold: str, said: str) -> Measures:
    asked, wanted, given = grams(compared.question), grams(gold), grams(said)
    missing, others = _numbers(glance, gold, said)
    log_odds = min(max(glance.log_odds, -5), 5) / 3 * glance.english
    return {
        "recall": share(wanted - asked or wanted, given),
        "precision": share(given - asked or given, wanted),
        "number_missing": missing,
        "number_clash": missing and others,
        "english": glance.english,
        "trees_for": max(log_odds, 0),
        "trees_against": min(log_odds, 0),
        "trees_on_a_name": log_odds * (len(gold.split()) <= _NAME_LENGTH),
        "question_length": math.log((len(compared.question) + 1) / (len(gold) + 1)) / 2,
        "answer_length": math.log((len(said) + 1) / (len(gold) + 1)) / 2,
    }


def _numbers(glance: Glance, gold: str, said: str) -> tuple[bool, bool]:
    """Whether a number of the gold answer is missing, and whether another is given."""
    asked, wanted, given = (
        values(text, glance.language) for text in (glance.answered.question, gold, said)
    )
    missing = any(not any(same_digits(one, other) for other in given) for one in wanted - asked)
    return missing, bool(given - wanted - asked)


def nearness(cosine: float, so_far: Measures) -> Measures:
    """It tells most where the two share no letters, as in two languages."""
    centred = 2 * cosine - 1
    return {
        "near": centred,
        "near_in_other_words": centred * (1 - so_far["recall"]),
        "near_abroad": centred * (1 - so_far["english"]),
    }


def coverage(
    glance: Glance, claims: Sequence[Claim], chances: Chances, likeness: NDArray[np.float32]
) -> Measures:
    """Of a long gold answer. `chances` has a row for each claim, `likeness` for each sentence."""
    follows, denied = chances[:, ENTAILMENT], chances[:, CONTRADICTION]
    # An NLI model also calls unrelated sentences contradictory.
    alike = np.array([share(grams(claim.gold), grams(claim.passage)) for claim in claims])
    clashes = [all(_numbers(glance, claim.gold, claim.passage)) for claim in claims]
    return {
        "claims_follow": float(follows.mean()),
        "all_claims_follow": float(follows.min()),
        "a_claim_follows": float(follows.max()),
        "a_claim_denied": float(denied.max()),
        "a_like_claim_denied": float((denied * alike).max()) * 2,
        "a_number_denied": float((denied * clashes).max()),
        "first_number_denied": float(denied[0] * clashes[0] * (alike[0] > _ALL_BUT_A_WORD)),
        "gold_covered": 3 * float(likeness.max(axis=1).mean()) - 2,
        "answer_covered": 3 * float(likeness.max(axis=0).mean()) - 2,
    }


def opening_denied(found: Measures) -> float:
    """The chance that it denies a long gold answer's first sentence: both ways, or by a number."""
    return max(min(found["gold_denied"], found["answer_denied"]), found["first_number_denied"])
