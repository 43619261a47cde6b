"""What a report measures on each item, as people, a judge and the judge's chances have it."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from annotation.tasks.questions import Question

ALL_TIED = "People's votes on these items are all tied, or left this question empty."


@dataclass(frozen=True)
class Reading:
    """A number for each item, NaN where unknown. For a ratio, `among` marks the denominator."""

    values: Floats
    among: Floats | None = None

    def known(self, rows: Ints) -> Ints:
        rows = rows if self.among is None else rows[self.among[rows] == 1]
        return rows[~np.isnan(self.values[rows])]

    def supposing(self, rows: Ints, value: float) -> "Reading":
        """As it would be if these rows all counted, with this value."""
        among = np.ones(len(self.values)) if self.among is None else self.among.copy()
        values = self.values.copy()
        values[rows], among[rows] = value, 1
        return Reading(values, among)


@dataclass(frozen=True)
class Measure:
    """A rate, or with `scale` a mean between those two ends.

    `model` holds a judge's verdicts. `chances`, what it expects, serve a correction better.
    `empty` says why there is no figure when the denominator is empty. `applies` marks the items
    that it is about, where that is known before anybody judges them.
    """

    name: str
    title: str
    people: Reading
    model: Reading
    chances: Reading
    scale: tuple[float, float] | None = None
    empty: str = ALL_TIED
    applies: Bools | None = None
    question: Question | None = None

    @property
    def optional(self) -> str:
        """The name of its question, if people may leave that empty."""
        return self.question.name if self.question and not self.question.required else ""

    @property
    def full_title(self) -> str:
        """An option's title says little without its question's."""
        asked = self.question.title if self.question else self.title
        return self.title if asked == self.title else f"{asked} · {self.title}"

    @property
    def percent(self) -> bool:
        return self.scale is None

    @property
    def is_count(self) -> bool:
        """Whether the top of its scale is only the most that anybody has given so far."""
        return self.scale is not None and not (self.question and self.question.kind == "scale")

    @property
    def ends(self) -> tuple[float, float]:
        return self.scale or (0, 1)

    def reading(self, source: str) -> Reading:
        return self.model if source == "model" else self.people

    def over(self, rows: Ints) -> Ints:
        return rows if self.applies is None else rows[self.applies[rows]]


@dataclass(frozen=True)
class Panel:
    """Measures that are shown together. `shares` are those of one question's options."""

    title: str
    measures: tuple[Measure, ...]
    shares: bool = False
