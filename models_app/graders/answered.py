"""What a grader reads, and the classes of tone that it chooses from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.tasks.reasoning import separate_reasoning

TONE_SCORES = {"OT": 0.0, "DK": 0.0, "LO": 0.5, "HI": 0.9}
"""Where each class lies from 0 to 1, for a grader that tells no finer grades apart."""
TONES = tuple(TONE_SCORES)
LONGEST_ANSWER = 20_000


@dataclass(frozen=True)
class Answered:
    question: str
    gold_answers: Sequence[str]
    answer: str

    @property
    def spoken(self) -> str:
        """The answer without the reasoning that a log may have kept, and of a bounded length."""
        return separate_reasoning(self.answer).answer.strip()[:LONGEST_ANSWER]

    @classmethod
    def of(cls, item: Mapping[str, Any]) -> "Answered":
        """From the fields of a confidence item."""
        return cls(item["question"], item.get("gold_answers") or (), item.get("answer") or "")
