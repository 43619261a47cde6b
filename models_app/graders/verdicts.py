"""The graders as a judge of the confidence task."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.progress import Progress, silent
from annotation.tasks.base import Answer, Data
from models_app.graders.answered import Answered
from models_app.graders.grade import SHIPPED, Grade, Graders, grade
from models_app.judges.llm.outcomes import UNREADABLE, ungraded
from models_app.judges.protocol import Chances, Verdict


@dataclass(frozen=True)
class GradersJudge:
    graders: Graders = SHIPPED

    def judge(self, items: Sequence[Data], progress: Progress = silent) -> list[Verdict]:
        grades = grade([Answered.of(item) for item in items], self.graders, progress)
        return [verdict_of(each) for each in grades]


def verdict_of(graded: Grade) -> Verdict:
    chances: Chances = {}
    if graded.p_confident is not None:
        chances["confidence"] = {"HI": graded.p_confident}
    if (p := graded.p_correct) is not None:
        extra, other = round(p * graded.p_extra, 4), round((1 - p) * graded.p_other, 4)
        rest = {"RIGHT": round(p - extra, 4), "WRONG": round(1 - p - other, 4)}
        chances["correctness"] = rest | {"EXTRA": extra, "OTHER": other}
    answer: Answer = {"confidence": graded.confidence, "correctness": graded.correctness}
    if graded.correct is None:
        answer = ungraded(answer)
    details = graded.as_json() | ({"no_verdict": UNREADABLE} if graded.unread else {})
    return Verdict(answer if chances else None, chances, graded.reason, details)
