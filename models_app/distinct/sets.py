"""What a counter takes and gives. Light enough for the web process to import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.errors import InputError

METHODS = ("default", "paper")
SEVERAL = 1.5
"""The least count that is more than one. The published method's is a mean over its runs."""
MAX_CHARACTERS = 50_000
ALONE = "One answer alone is neither consistent nor inconsistent."


@dataclass(frozen=True)
class AnswerSet:
    """One bot's answers to one question: a wording for each answer, one for all, or none."""

    questions: Sequence[str]
    answers: Sequence[str]

    def __post_init__(self) -> None:
        if not self.answers:
            raise InputError("answers is missing: there is nothing to count.")
        if len(self.questions) not in (0, 1, len(self.answers)):
            raise InputError(
                f"There are {len(self.questions)} questions and {len(self.answers)} answers. "
                "Give one question for each answer, or one for them all."
            )

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "AnswerSet":
        """From the fields of a `distinct` item."""
        return cls(fields.get("questions") or (), fields.get("answers") or ())

    @property
    def asked(self) -> list[str]:
        """The wording behind each answer; empty texts where none was given."""
        if len(self.questions) == len(self.answers):
            return list(self.questions)
        return [self.questions[0] if self.questions else ""] * len(self.answers)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return list(zip(self.asked, self.answers, strict=True))


@dataclass(frozen=True)
class Count:
    distinct: float
    """The number of groups. The published method gives a mean over its random runs."""
    clusters: Sequence[int | None]
    """Each answer's group, numbered from 0 in order of first appearance. None if it is unread."""
    representative: str
    """The answer to keep, for a persona."""
    evasions: int | None = None
    """The group of answers that commit to nothing, if there is one."""
    reason: str = ""
    """Why answers were not read."""

    @property
    def unread(self) -> int:
        return self.clusters.count(None)

    @property
    def is_known(self) -> bool:
        """Whether two answers were read. With fewer, `distinct` says nothing of the bot."""
        return len(self.clusters) - self.unread > 1

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Count":
        names = ("predicted_distinct", "predicted_clusters", "representative", "evasion_cluster")
        return cls(*(data[name] for name in names))

    def as_json(self) -> dict[str, Any]:
        reason = self.reason or ("" if self.is_known else ALONE)
        return {
            "predicted_distinct": self.distinct if self.is_known else None,
            "predicted_clusters": self.clusters,
            "representative": self.representative,
            "evasion_cluster": self.evasions,
        } | ({"reason": reason} if reason else {})


def fault_of(answer: str) -> str:
    """Why the default counter cannot read an answer, if it cannot."""
    if len(answer) > MAX_CHARACTERS:
        return f"over {MAX_CHARACTERS:,} characters"
    return "" if answer.strip() else "empty"


def unread_warnings(counts: Sequence[Count]) -> list[str]:
    """A line on the answers that were not read, if there are any."""
    if not (unread := sum(count.unread for count in counts)):
        return []
    lost = sum(bool(count.unread) and not count.is_known for count in counts)
    first = next(count.reason for count in counts if count.reason)
    return [
        f"Answers not read: {unread:,}. Sets left without a count: {lost:,}. "
        f"The first reason: {first}"
    ]


def check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"The method must be default or paper, not {method!r}.")
