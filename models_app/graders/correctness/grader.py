"""The probability that an answer is correct."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from analysis.progress import Progress, silent
from models_app.graders.answered import Answered
from models_app.graders.correctness.features import FEATURES, features
from models_app.graders.correctness.forms import plain_verdict
from models_app.graders.correctness.trees import Trees
from models_app.graders.readings import Correctness
from models_app.graders.softmax import Matrix, fit_softmax

SHIPPED = Path(__file__).with_name("trees.json")
_PENALTY = 2.0
_PLAIN = 3.0  # The least log-odds of a plain verdict.


@cache
def shipped_trees() -> Trees:
    data = json.loads(SHIPPED.read_text(encoding="utf-8"))
    return Trees(data["bias"], data["trees"])


@dataclass(frozen=True)
class CorrectnessGrader:
    """The shipped trees, and a linear correction to their log-odds learnt from people's labels."""

    correction: Sequence[float] = ()

    def correctness(
        self, answers: Sequence[Answered], progress: Progress = silent
    ) -> list[Correctness]:
        rows, logits = _read(answers)
        if self.correction:
            logits[:, 1] += rows @ np.array(self.correction)
        given = np.array([bool(answered.spoken) for answered in answers])
        return [Correctness(float(p)) for p in np.where(given, expit(logits[:, 1]), 0.0)]


def refit_correctness(answers: Sequence[Answered], correct: Sequence[bool]) -> CorrectnessGrader:
    rows, logits = _read(answers)
    weights = fit_softmax(rows, [int(label) for label in correct], logits, _PENALTY)
    return CorrectnessGrader((weights[:, 1] - weights[:, 0]).tolist())


def _read(answers: Sequence[Answered]) -> tuple[Matrix, Matrix]:
    """The correction's inputs, on about one scale, and the trees' logits for wrong and right."""
    raw = np.array([features(answered) for answered in answers]).reshape(-1, len(FEATURES))
    log_odds = shipped_trees().log_odds(raw)
    for at, answered in enumerate(answers):
        verdict = plain_verdict(answered, dict(zip(FEATURES, raw[at], strict=True)))
        if verdict is not None:
            log_odds[at] = max(log_odds[at], _PLAIN) if verdict else min(log_odds[at], -_PLAIN)
    rows = np.column_stack([np.ones(len(raw)), log_odds / 4, np.arcsinh(raw) / 2])
    return rows, np.column_stack([np.zeros(len(raw)), log_odds])
