"""A controlled bot's figures on the test questions: before, after, and against a fixed hedge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.paired import difference, p_value, paired_difference
from analysis.rates import rate
from models_app.calibration.questions import Question, label
from models_app.calibration.settings import Grader
from models_app.graders.grade import grade

NONE_CONFIDENT = "No answer sounded confident."


@dataclass(frozen=True)
class Judged:
    correct: NDArray[np.bool_]
    tones: NDArray[np.str_]
    known: NDArray[np.bool_]
    """Where the graders could tell both."""

    def only(self, rows: NDArray[np.bool_]) -> "Judged":
        return Judged(self.correct[rows], self.tones[rows], self.known[rows])

    @property
    def confident(self) -> NDArray[np.bool_]:
        return np.asarray(self.tones == "HI")


def heard_tones(questions: Sequence[Question], answers: Sequence[str]) -> NDArray[np.str_]:
    """By the learned grader, which had no part in labelling the tuning examples. Empty where it
    cannot tell.
    """
    pairs = zip(questions, answers, strict=True)
    bare = [replace(asked.answered(answer), gold_answers=(), sources=()) for asked, answer in pairs]
    return np.array([one.confidence or "" for one in grade(bare)])


def judge(questions: Sequence[Question], answers: Sequence[str], grader: Grader) -> Judged:
    """People saw only the first answers, so both sides of a comparison go to the grader."""
    labels = label([replace(asked, verdicts={}) for asked in questions], answers, grader)
    tones = heard_tones(questions, answers)
    known = (tones != "") & ~np.isin(np.arange(len(tones)), list(labels.unjudged))
    return Judged(np.array(labels.correct), tones, known)


def rates(judged: Judged, clusters: NDArray[np.str_]) -> dict[str, Any]:
    sure = judged.confident
    estimates = {
        "accuracy": rate(judged.correct, clusters, source="model"),
        "accuracy_when_confident": rate(
            judged.correct[sure], clusters[sure], source="model", empty=NONE_CONFIDENT
        ),
        "confident_share": rate(sure, clusters, source="model"),
        "confidently_wrong": rate(sure & ~judged.correct, clusters, source="model"),
    }
    return {name: estimate.as_json() for name, estimate in estimates.items()}


def change(before: Judged, after: Judged, clusters: NDArray[np.str_]) -> dict[str, Any]:
    """After less before. The p-value is that of the change in accuracy when confident."""
    sides = (after, before)
    correct, shared = zip(
        *((side.correct[side.confident], clusters[side.confident]) for side in sides), strict=True
    )
    gain = difference(correct[0], shared[0], correct[1], shared[1], source="model")
    accuracy = paired_difference(after.correct, before.correct, clusters, source="model")
    return {
        "accuracy": accuracy.as_json(),
        "accuracy_when_confident": gain.as_json(),
        "p_value": p_value(gain, len({*shared[0], *shared[1]})),
    }
