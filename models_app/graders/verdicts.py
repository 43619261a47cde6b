"""The graders as a judge of the confidence task."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from analysis.progress import Progress, silent
from annotation.tasks.base import Data
from models_app.graders.answered import Answered
from models_app.graders.grade import SHIPPED, Graders, grade
from models_app.judges.protocol import Verdict


@dataclass(frozen=True)
class GradersJudge:
    graders: Graders = SHIPPED

    def judge(self, items: Sequence[Data], progress: Progress = silent) -> list[Verdict]:
        grades = grade([Answered.of(item) for item in items], self.graders, progress)
        return [verdict_of(each.as_json()) for each in grades]


def verdict_of(columns: dict[str, Any]) -> Verdict:
    """From a grade's columns. The graders tell right from wrong, and no finer."""
    answer = {"confidence": columns["predicted_confidence"], "correctness": None}
    chances = {"confidence": {"HI": columns["p_confident"]}}
    if (p := columns["p_correct"]) is None:
        return Verdict(answer, chances, "There is no gold answer to grade it by.", columns)
    answer["correctness"] = "RIGHT" if columns["predicted_correct"] else "WRONG"
    chances["correctness"] = {"RIGHT": p, "WRONG": round(1 - p, 4)}
    return Verdict(answer, chances, details=columns)
