"""A change in words and in a cell, and which of many changes survive an adjustment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from analysis.changes import LEVEL, direction, holm
from analysis.estimate import Estimate, number_text
from analysis.paired import p_value
from reports.document.blocks import Block, cell
from reports.study.measures import Measure


def signed(value: float, percent: bool) -> str:
    shown = number_text(value, percent).removesuffix("%")
    return f"+{shown}" if value > 0 and shown.strip("0.") else shown


def change_text(change: Estimate, percent: bool) -> str:
    """Such as "+4.2 points (+1.0 to +7.4)"."""
    shown = change_cell(change, percent)
    return f"{shown['text']} ({shown['interval']})"


def change_cell(change: Estimate, percent: bool, mark: str = "") -> Block:
    shown = cell(change, percent=percent)
    if change.value is not None and change.low is not None and change.high is not None:
        shown["text"] = signed(change.value, percent) + " points" * percent + mark
        shown["interval"] = f"{signed(change.low, percent)} to {signed(change.high, percent)}"
    return shown


@dataclass
class Change:
    """One of several that are tested together. It rests on so many `clusters`.

    `source` is a key of Sources, and `better` the figure's good direction.
    """

    measure: Measure
    estimate: Estimate
    source: str
    clusters: int
    better: int = 0
    adjusted: float | None = None

    @property
    def p(self) -> float | None:
        return p_value(self.estimate, self.clusters)

    @property
    def clear(self) -> bool:
        """Whether its own interval leaves out 0."""
        return (self.estimate.low or 0) > 0 or (self.estimate.high or 0) < 0

    @property
    def survives(self) -> bool:
        return self.adjusted is not None and self.adjusted < LEVEL

    @property
    def way(self) -> str:
        return direction(self.estimate, self.better)

    @property
    def text(self) -> str:
        return change_text(self.estimate, self.measure.percent)

    @property
    def reading(self) -> str:
        if self.estimate.value is None:
            return ""
        if self.survives:
            return self.way.capitalize()
        return f"Perhaps {self.way}" if self.clear else "No clear change"

    def as_json(self) -> dict[str, Any]:
        if self.estimate.value is None:
            return self.estimate.as_json()
        tested = {"p": self.p, "adjusted_p": self.adjusted, "survives": self.survives}
        return self.estimate.as_json() | tested | {"direction": self.way}


def adjust(changes: Sequence[Change], beside: Sequence[Change] = ()) -> None:
    """Notes each one's adjusted p-value. Those `beside` count as tests too, and keep theirs."""
    for change, p in zip(changes, holm([one.p for one in (*changes, *beside)]), strict=False):
        change.adjusted = p
