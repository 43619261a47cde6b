"""Both verdicts on an answer: whether it is correct, and how sure it sounds."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol

from analysis.progress import Progress, silent
from models_app.graders.answered import TONES, Answered
from models_app.graders.confidence import grader as confidence
from models_app.graders.correctness import grader as correctness
from models_app.graders.softmax import Matrix

BATCH = 250


class JudgesCorrectness(Protocol):
    def p_correct(self, answers: Sequence[Answered]) -> Matrix: ...


class JudgesTone(Protocol):
    def tones(self, answers: Sequence[Answered]) -> tuple[Matrix, Matrix]:
        """Each answer's probability of each of TONES, and its score from 0 to 1."""


@dataclass(frozen=True)
class Graders:
    """By default the shipped pair, which needs no torch and no network."""

    correctness: JudgesCorrectness = field(default_factory=correctness.CorrectnessGrader)
    confidence: JudgesTone = field(default_factory=confidence.ConfidenceGrader)


SHIPPED = Graders()


@dataclass(frozen=True)
class Grade:
    p_correct: float
    confidence: str
    confidence_score: float
    p_confident: float
    """The probability that people would call the answer HI."""
    has_gold: bool = True
    """Without a gold answer, `p_correct` means nothing."""

    @property
    def correct(self) -> bool:
        return self.p_correct >= 0.5

    def as_json(self) -> dict[str, float | bool | str | None]:
        return {
            "p_correct": self.p_correct if self.has_gold else None,
            "predicted_correct": self.correct if self.has_gold else None,
            "predicted_confidence": self.confidence,
            "confidence_score": self.confidence_score,
            "p_confident": self.p_confident,
        }


def grade(
    answers: Sequence[Answered], graders: Graders = SHIPPED, progress: Progress = silent
) -> list[Grade]:
    grades: list[Grade] = []
    for start in range(0, len(answers), BATCH):
        batch = answers[start : start + BATCH]
        chances, (tones, scores) = (
            graders.correctness.p_correct(batch),
            graders.confidence.tones(batch),
        )
        grades += (
            Grade(
                p_correct=round(float(p), 4),
                confidence=TONES[tone.argmax()],
                confidence_score=round(float(score), 4),
                p_confident=round(float(tone[TONES.index("HI")]), 4),
                has_gold=bool(answered.gold_answers),
            )
            for answered, p, tone, score in zip(batch, chances, tones, scores, strict=True)
        )
        progress(len(grades), len(answers), "Grading")
    return grades


@cache
def shipped_revision() -> str:
    weights = correctness.SHIPPED.read_bytes() + confidence.SHIPPED.read_bytes()
    return hashlib.sha256(weights).hexdigest()[:12]
