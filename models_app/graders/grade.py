"""Both verdicts on an answer: whether it is correct, and how sure it sounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from analysis.progress import Progress, silent
from models_app.graders.answered import TONES, Answered
from models_app.graders.confidence.grader import ConfidenceGrader
from models_app.graders.correctness.grader import CorrectnessGrader
from models_app.graders.softmax import Matrix

_BATCH = 1000


class JudgesCorrectness(Protocol):
    def p_correct(self, answers: Sequence[Answered]) -> Matrix: ...


class JudgesTone(Protocol):
    def tones(self, answers: Sequence[Answered]) -> tuple[Matrix, Matrix]:
        """Each answer's probability of each of TONES, and its score from 0 to 1."""


@dataclass(frozen=True)
class Grade:
    p_correct: float
    confidence: str
    confidence_score: float
    p_confident: float
    """The probability that people would call the answer HI."""

    @property
    def correct(self) -> bool:
        return self.p_correct >= 0.5

    def as_json(self) -> dict[str, float | bool | str]:
        return {
            "p_correct": self.p_correct,
            "predicted_correct": self.correct,
            "predicted_confidence": self.confidence,
            "confidence_score": self.confidence_score,
            "p_confident": self.p_confident,
        }


def grade(
    answers: Sequence[Answered],
    correctness: JudgesCorrectness | None = None,
    confidence: JudgesTone | None = None,
    progress: Progress = silent,
) -> list[Grade]:
    """Grades with the shipped graders unless given others. Those need no torch and no network."""
    correctness, confidence = correctness or CorrectnessGrader(), confidence or ConfidenceGrader()
    grades: list[Grade] = []
    for start in range(0, len(answers), _BATCH):
        batch = answers[start : start + _BATCH]
        tones, scores = confidence.tones(batch)
        grades += (
            Grade(
                p_correct=round(float(p), 4),
                confidence=TONES[tone.argmax()],
                confidence_score=round(float(score), 4),
                p_confident=round(float(tone[TONES.index("HI")]), 4),
            )
            for p, tone, score in zip(correctness.p_correct(batch), tones, scores, strict=True)
        )
        progress(len(grades), len(answers), "Grading")
    return grades
