"""What the graders make of an answer, and how each says that it cannot read one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from analysis.progress import Progress, silent
from models_app.graders.answered import Answered
from models_app.graders.softmax import Matrix


@dataclass(frozen=True)
class Correctness:
    p_correct: float | None
    """None, with a `reason`, for an answer that it could not read."""
    p_extra: float = 0.0
    """The chance that, if it is correct, something false is added."""
    p_other: float = 0.0
    """The chance that, if it is not correct, it is no real answer."""
    reason: str = ""


class Tones(NamedTuple):
    chances: Matrix
    """Each answer's probability of each of TONES."""
    scores: Matrix
    """How sure each sounds, from 0 to 1."""
    unread: Mapping[int, str] = {}
    """By position, why an answer could not be read. Its rows then mean nothing."""
    declines: Matrix | None = None
    """Each one's chance of offering no answer at all, not even a guess. By default, DK or OT."""


class JudgesCorrectness(Protocol):
    def correctness(
        self, answers: Sequence[Answered], progress: Progress = silent
    ) -> Sequence[Correctness]:
        """Of answers that have gold answers."""


class JudgesTone(Protocol):
    def tones(self, answers: Sequence[Answered]) -> Tones | tuple[Matrix, Matrix]: ...
