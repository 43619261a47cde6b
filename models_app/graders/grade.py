"""All verdicts on an answer: whether it is right, whether its sources back it, and its tone."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from analysis.progress import Progress, part_of, silent
from models_app.graders.answered import TONES, Against, Answered
from models_app.graders.confidence import grader as confidence
from models_app.graders.correctness import grader as correctness
from models_app.graders.readings import (
    Correctness,
    JudgesCorrectness,
    JudgesSupport,
    JudgesTone,
    Support,
    Tones,
)

BATCH, STAGE = 250, "Grading"
NOTHING_TO_JUDGE_BY = "There is no gold answer and no source to grade it by."
NO_SUPPORT = "This method needs a gold answer, and cannot read sources."

T = TypeVar("T")


@dataclass(frozen=True)
class Graders:
    correctness: JudgesCorrectness = field(default_factory=correctness.CorrectnessGrader)
    confidence: JudgesTone = field(default_factory=confidence.ConfidenceGrader)
    support: JudgesSupport | None = None


SHIPPED = Graders()


@dataclass(frozen=True)
class Grade:
    """What could not be judged is None, and `reason` says why."""

    p_correct: float | None
    """Against sources, the chance that it gives an answer and that they back it."""
    confidence: str | None
    confidence_score: float | None
    p_confident: float | None
    """The probability that people would call the answer HI."""
    against: Against | None = "gold"
    p_extra: float = 0.0
    """The chance that, if it is correct, something false is added."""
    p_other: float = 0.0
    """The chance that, if it is not correct, it is no real answer."""
    support: Support | None = None
    """None for an answer without sources."""
    reason: str = ""

    @property
    def correct(self) -> bool | None:
        return None if self.p_correct is None else self.p_correct >= 0.5

    @property
    def correctness(self) -> str | None:
        """The class that an annotator would choose."""
        if self.correct is None:
            return None
        if self.correct:
            return "EXTRA" if self.p_extra > 0.5 else "RIGHT"
        return "OTHER" if self.p_other > 0.5 else "WRONG"

    def as_json(self) -> dict[str, Any]:
        columns: dict[str, Any] = {
            "p_correct": self.p_correct,
            "predicted_correct": self.correct,
            "predicted_correctness": self.correctness,
            "predicted_confidence": self.confidence,
            "confidence_score": self.confidence_score,
            "p_confident": self.p_confident,
            "against": self.against,
            "reason": self.reason or None,
        }
        if self.support:
            read = self.support.p_supported is not None
            columns["p_supported"] = self.support.p_supported
            columns["sentences"] = list(map(dict, self.support.sentences)) if read else None
        return columns


def grade(
    answers: Sequence[Answered], graders: Graders = SHIPPED, progress: Progress = silent
) -> list[Grade]:
    grades: list[Grade] = []
    for start in range(0, len(answers), BATCH):
        batch = answers[start : start + BATCH]
        grades += _graded(batch, graders, part_of(progress, start, len(batch), len(answers), STAGE))
        progress(len(grades), len(answers), STAGE)
    return grades


def _graded(answers: Sequence[Answered], graders: Graders, progress: Progress) -> list[Grade]:
    def support(some: list[Answered]) -> Sequence[Support]:
        if graders.support is None:
            return [Support(None, reason=NO_SUPPORT)] * len(some)
        return graders.support.support(some, part_of(progress, 1, 1, 2, STAGE))

    tones = Tones(*graders.confidence.tones(answers))
    by_gold = _where(
        answers,
        lambda answered: answered.against == "gold",
        lambda some: graders.correctness.correctness(some, part_of(progress, 0, 1, 2, STAGE)),
    )
    by_sources = _where(answers, lambda answered: any(answered.sources), support)
    return [
        _joined(answered, tones, at, by_gold.get(at), by_sources.get(at))
        for at, answered in enumerate(answers)
    ]


def _where(
    answers: Sequence[Answered],
    wanted: Callable[[Answered], bool],
    read: Callable[[list[Answered]], Sequence[T]],
) -> dict[int, T]:
    places = [at for at, answered in enumerate(answers) if wanted(answered)]
    return dict(zip(places, read([answers[at] for at in places]), strict=True)) if places else {}


def _joined(
    answered: Answered, tones: Tones, at: int, gold: Correctness | None, support: Support | None
) -> Grade:
    unheard = tones.unread.get(at, "")
    chances = dict(zip(TONES, tones.chances[at], strict=True))
    declines = chances["DK"] + chances["OT"] if tones.declines is None else tones.declines[at]
    if gold:
        right = gold
    elif support is None:
        right = Correctness(None, reason=NOTHING_TO_JUDGE_BY)
    elif support.p_supported is None or unheard:  # A refusal claims nothing, so it is backed.
        right = Correctness(None)
    else:
        p = support.p_supported * (1 - declines)
        right = Correctness(p, p_other=declines / max(1 - p, 1e-9))
    reasons = (right.reason, support.reason if support else "", unheard)
    return Grade(
        p_correct=_rounded(right.p_correct),
        confidence=None if unheard else max(TONES, key=chances.__getitem__),
        confidence_score=None if unheard else _rounded(tones.scores[at]),
        p_confident=None if unheard else _rounded(chances["HI"]),
        against=answered.against,
        p_extra=right.p_extra,
        p_other=min(float(right.p_other if unheard else max(right.p_other, declines)), 1.0),
        support=support,
        reason=" ".join(dict.fromkeys(filter(None, reasons))),
    )


def _rounded(chance: float | None) -> float | None:
    return None if chance is None else round(float(chance), 4)


@cache
def shipped_revision() -> str:
    weights = correctness.SHIPPED.read_bytes() + confidence.SHIPPED.read_bytes()
    return hashlib.sha256(weights).hexdigest()[:12]
