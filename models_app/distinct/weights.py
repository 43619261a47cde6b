"""The default counter's fitted weights. `python -m benchmarks.fit_distinct` writes them."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from platformdirs import user_cache_path

from analysis.progress import Progress, silent
from models_app.distinct.examples import EXAMPLES, labelled_sets
from models_app.distinct.lessons import lessons_of
from models_app.distinct.linkage import Matrix
from models_app.distinct.states import read_states
from models_app.nli import DEFAULT_NLI
from models_app.pretrained import pinned

if TYPE_CHECKING:
    from models_app.distinct.heads import Heads

WEIGHTS = Path(__file__).with_name("weights.json")
HEADS = Path(__file__).with_name("heads.safetensors")

Weights = Mapping[str, Mapping[str, float]]
"""Each feature's weight, in the regression for each kind of reply and in that for pairs."""


def heads_for(nli: str, progress: Progress = silent) -> "Heads":
    """The shipped heads read only the default model. Another's are fitted once, and kept."""
    from models_app.distinct.heads import fit_heads

    if pinned(nli) == pinned(DEFAULT_NLI):
        return _heads(HEADS)
    # A folder or a branch may hold other weights tomorrow, so a model is known by what it gives.
    [sample] = read_states([("Which one?", "The first.")], lambda states: states.whole, nli)
    name = hashlib.sha256(sample.tobytes() + EXAMPLES.read_bytes() + HEADS.read_bytes()).hexdigest()
    file = user_cache_path("sayso", ensure_exists=True) / f"counter-{name[:24]}.safetensors"
    if not file.exists():
        lessons = [lesson for each in labelled_sets() for lesson in lessons_of(each)]

        def report(done: int, total: int, _: str) -> None:
            progress(done, total, f"Fitting the counter to {nli}")

        states = read_states([lesson.pair for lesson in lessons], lambda one: one, nli, report)
        fit_heads(lessons, states).save(file)
    return _heads(file)


@cache
def _heads(file: Path) -> "Heads":
    from models_app.distinct.heads import Heads

    return Heads.load(file)


@cache
def fitted_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_bytes())
    return weights


def weigh(features: Mapping[str, Matrix], weights: Mapping[str, float]) -> Matrix:
    return np.asarray(sum(weights[name] * value for name, value in features.items()))


def weights_revision() -> str:
    return hashlib.sha256(WEIGHTS.read_bytes() + HEADS.read_bytes()).hexdigest()[:12]
