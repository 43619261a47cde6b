"""The default counter's fitted weights. `python -m benchmarks.fit_distinct` writes them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from models_app.distinct.linkage import Matrix
from models_app.distinct.states import States

WEIGHTS = Path(__file__).with_name("weights.json")
HEADS = Path(__file__).with_name("heads.json")

Weights = Mapping[str, Mapping[str, float]]
"""Each feature's weight, in the regression for each kind of reply and in that for pairs."""


@dataclass(frozen=True)
class Reading:
    """Least-squares estimates of a yes or a no, so each is near 0 or 1 and may stray past them."""

    words: Matrix
    """Whether each word is part of the answer."""
    whole: dict[str, float]
    """Whether the reply is an `evasion`, a bare `yes` or a `no`; and its `side`, from −1 to 1."""


class Heads:
    """Linear maps of the hidden states. Each has its intercept last."""

    def __init__(self, heads: Mapping[str, Sequence[float]]) -> None:
        self.whole = {name: np.array(head, np.float32) for name, head in heads.items()}
        self.words = self.whole.pop("words")

    def read(self, states: States) -> Reading:
        words = (states.words @ self.words[:-1] + self.words[-1]) * states.words.any(axis=1)
        whole = {name: float(states.whole @ h[:-1] + h[-1]) for name, h in self.whole.items()}
        return Reading(words, whole)


@cache
def fitted_heads() -> Heads:
    return Heads(json.loads(HEADS.read_bytes()))


@cache
def fitted_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_bytes())
    return weights


def weights_revision() -> str:
    return hashlib.sha256(WEIGHTS.read_bytes() + HEADS.read_bytes()).hexdigest()[:12]
