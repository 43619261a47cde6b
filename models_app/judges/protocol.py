"""What every judge takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from analysis.progress import Progress, silent
from annotation.tasks.base import Answer, Data

Chances = dict[str, dict[str, float]]
"""By question, then by option as `option_key` spells it. Either level may be partial or empty.

Each of several choices has its own chance. The mean of a scale or a count follows from them.
"""


@dataclass(frozen=True)
class Verdict:
    answer: Answer | None
    """Shaped like a vote, with None for a question that the judge cannot answer. None itself is
    no verdict at all."""
    chances: Chances = field(default_factory=dict)
    reason: str = ""
    """The judge's reason, or why there is no verdict."""
    details: dict[str, Any] = field(default_factory=dict)
    """The judge's own columns, such as `p_correct`, as it prints them on a file."""


class Judge(Protocol):
    def judge(self, items: Sequence[Data], progress: Progress = silent) -> list[Verdict]:
        """A verdict for each item's fields, in order."""
        ...


def option_key(value: Any) -> str:
    """An option's stored value as a key of `Chances`.

    >>> option_key(True), option_key(4)
    ('yes', '4')
    """
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)
