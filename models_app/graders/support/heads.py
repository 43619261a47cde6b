"""The small fitted parts, which turn what the models read into calibrated chances."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from models_app.embeddings import load_encoder
from models_app.graders.softmax import Matrix
from models_app.graders.support.evidence import Evidence
from models_app.graders.support.words import terms
from models_app.pretrained import SMALL_MULTILINGUAL_ENCODER

WEIGHTS = Path(__file__).with_name("weights.json")
CLAIMS = Path(__file__).with_name("claims.npz")
WIDTH = 1.2
"""Of the kernel that compares a sentence with the examples."""
TELLING = (-4.5, 5)
"""Outside these log odds of entailment, more says nothing more."""
SHORTEST = 40
"""Terms. A longer claim may have more new words, but a shorter one is no more suspect."""
PLAINLY_BAD = 0.2
CHANGED = -2.2
"""The log odds, at most, of a claim with a new number, or a swapped name or number."""


def sentence_vectors(texts: Sequence[str]) -> Matrix:
    """The encoder takes little notice of a last mark, which tells a lead-in or a question."""
    marks = [[text.endswith((":", "：")), text.endswith(("?", "？", "؟"))] for text in texts]
    vectors = load_encoder(SMALL_MULTILINGUAL_ENCODER).encode(texts)
    return np.hstack([vectors, 0.5 * np.array(marks, float)])


@cache
def _claims() -> dict[str, Matrix]:
    with np.load(CLAIMS, allow_pickle=False) as saved:
        return {name: saved[name].astype(float) for name in saved.files}


def p_claims(texts: Sequence[str]) -> Matrix:
    """The chance that each says something that sources could back, and is not just talk."""
    if not texts:
        return np.zeros(0)
    head, vectors = _claims(), sentence_vectors(texts)
    examples = head["examples"]
    apart = (vectors**2).sum(1)[:, None] + (examples**2).sum(1) - 2 * vectors @ examples.T
    return np.asarray(expit(np.exp(-WIDTH * apart) @ head["weights"] + head["bias"]))


def features(one: Evidence) -> list[float]:
    """Whether it is translated, the most that its log odds may be, and then what is weighed."""
    changed = one.has_new_number() or one.has_swap()
    # Shared words must not outvote a denial, and the model misses some swaps.
    ceiling = min(CHANGED if changed else np.inf, -one.denied / 2 if one.denied > 0 else np.inf)
    backed = float(np.clip(one.backed, *TELLING))
    new, whole = np.log1p([one.new_words()[0], max(SHORTEST, len(terms(one.claim)))])
    return [one.translated, ceiling, 1.0, backed, new, whole]


@dataclass(frozen=True)
class Head:
    same_language: Sequence[float]
    translated: Sequence[float]
    """These leave out the words, of which two languages share few."""

    def of_claims(self, rows: Matrix) -> Matrix:
        across = rows[:, 2:4] @ np.array(self.translated)
        odds = np.where(rows[:, 0], across, rows[:, 2:] @ np.array(self.same_language))
        return np.asarray(expit(np.minimum(odds, rows[:, 1])))


def of_answer(chances: Sequence[float] | Matrix) -> float:
    """The mean, which one plainly bad claim halves, so that no number of good ones makes up for
    it. A product or a minimum would rank long answers by the judge's own worst slip."""
    weakest, mean = float(np.min(chances)), float(np.mean(chances))
    return max(weakest, mean * float(np.interp(weakest, [PLAINLY_BAD, 0.5], [0.5, 1])))


@cache
def shipped_head() -> Head:
    return Head(**json.loads(WEIGHTS.read_text(encoding="utf-8")))
