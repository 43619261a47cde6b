"""What a grader reads."""

from collections.abc import Sequence
from dataclasses import dataclass

TONES = ("OT", "DK", "LO", "HI")


@dataclass(frozen=True)
class Answered:
    question: str
    gold_answers: Sequence[str]
    answer: str
