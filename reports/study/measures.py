"""What a report measures on each item, and the three ways to estimate it for a group of items."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.correction import corrected_rate
from analysis.estimate import Estimate, Source
from analysis.rates import mean, rate
from annotation.tasks.questions import Question
from reports.study.data import StudyData
from reports.study.randomness import PICKED, Randomness, Reach, reach

SOURCES = ("people", "model", "corrected")
NO_VOTES = "None of these items has all of its votes yet."
ALL_TIED = "People's votes on these items are all tied, or left this question empty."
ALL_JUDGED = "People judged all of these items, so there is nothing to correct."
NO_MODEL = "No model has judged these items."


class Sources(dict[str, Estimate]):
    """An estimate under each of SOURCES, and the `part` of the items that people's rests on."""

    def __init__(self, people: Estimate, model: Estimate, corrected: Estimate, part: Reach) -> None:
        super().__init__(people=people, model=model, corrected=corrected)
        self.part, self.skewed = part, part.skewed


def preference(skewed: bool) -> tuple[str, ...]:
    """A model on every item says more about a bot than people on items that somebody chose."""
    return ("corrected", "model", "people") if skewed else ("corrected", "people", "model")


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
        values, among = self.values.copy(), None if self.among is None else self.among.copy()
        values[rows] = value
        if among is not None:
            among[rows] = 1
        return Reading(values, among)


@dataclass(frozen=True)
class Measure:
    """A rate, or with `scale` a mean between those two ends.

    `model` holds a model's verdicts. `chances`, its probabilities, serve a correction better.
    `empty` says why there is no figure when the denominator is empty. `applies` marks the items
    that it is about, where that is known before anybody judges them.
    """

    name: str
    title: str
    people: Reading
    model: Reading | None = None
    chances: Reading | None = None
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

    def reading(self, source: str) -> Reading | None:
        return self.model if source == "model" else self.people

    @property
    def ends(self) -> tuple[float, float]:
        return self.scale or (0, 1)

    def over(self, rows: Ints) -> Ints:
        return rows if self.applies is None else rows[self.applies[rows]]

    def behind(self, source: str, rows: Ints, data: StudyData) -> Ints:
        """The items that a reader wants to see: a rate's yeses, or all that a mean is over."""
        reading, rows = self.reading(source), self.over(rows)
        if reading is None:
            return rows[:0]
        known = reading.known(rows if source == "model" else reach(data, rows).judged)
        return known[reading.values[known] > 0] if self.percent else known

    def on(self, reading: Reading, rows: Ints, data: StudyData, source: Source) -> Estimate:
        """The plain rate or mean of these rows."""
        known = reading.known(rows)
        values, clusters = reading.values[known], data.clusters[known]
        if self.scale:
            return mean(values, clusters, source=source, empty=self.empty, within=self.scale)
        return rate(values, clusters, source=source, empty=self.empty)


@dataclass(frozen=True)
class Panel:
    """Measures that are shown together. `shares` are those of one question's options."""

    title: str
    measures: tuple[Measure, ...]
    shares: bool = False


def best(sources: Sources) -> str:
    """The source to lead with."""
    order = preference(sources.skewed)
    return next((name for name in order if sources[name].value is not None), "people")


def as_json(figures: dict[str, Sources]) -> dict[str, Any]:
    """Each measure's best estimate under its name, and every estimate under its source."""
    return {name: sources[best(sources)].as_json() for name, sources in figures.items()} | {
        source: {name: sources[source].as_json() for name, sources in figures.items()}
        for source in SOURCES
    }


def either_way(found: Estimate, least: Estimate, most: Estimate) -> Estimate:
    """A figure whose interval also holds those that unfinished items could make of it."""
    if found.low is None or found.high is None:
        return found
    if least.low is None or most.high is None:
        return least if least.low is None else most
    return replace(found, low=min(found.low, least.low), high=max(found.high, most.high))


def _however_they_fall(
    measure: Measure, part: Reach, figure: Callable[[Reading, Ints], Estimate]
) -> Estimate:
    found = figure(measure.people, part.judged)
    if not len(part.waiting):
        return found
    ends = (figure(measure.people.supposing(part.waiting, end), part.rows) for end in measure.ends)
    return either_way(found, *ends)


def by_people(measure: Measure, part: Reach, data: StudyData) -> Estimate:
    if not len(part.judged):
        return Estimate.undefined(NO_VOTES)
    return _however_they_fall(measure, part, lambda y, rows: measure.on(y, rows, data, data.source))


def estimate(
    measure: Measure,
    rows: Ints,
    data: StudyData,
    randomness: Randomness,
    judged: Bools | None = None,
) -> Sources:
    """`judged` marks the items that were finished at some earlier time."""
    rows = measure.over(rows)
    part = reach(data, rows, judged)
    if randomness.obstacle == PICKED and len(part.judged) < len(rows):
        part = replace(part, skewed=True)
    if not len(rows):
        nothing = Estimate.undefined(measure.empty)
        return Sources(nothing, nothing, nothing, part)
    model = corrected = Estimate.undefined(NO_MODEL)
    if measure.model is not None and not np.isnan(measure.model.values[rows]).all():
        model = measure.on(measure.model, rows, data, "model")
        obstacle = ALL_JUDGED if len(part.judged) == len(rows) else randomness.against(rows, part)
        corrected = (
            Estimate.undefined(obstacle)
            if obstacle
            else _however_they_fall(measure, part, partial(_corrected, measure, rows, data))
        )
    return Sources(by_people(measure, part, data), model, corrected, part)


def _corrected(
    measure: Measure, rows: Ints, data: StudyData, people: Reading, sample: Ints
) -> Estimate:
    chances = measure.chances or measure.model
    assert chances is not None
    low, high = measure.ends
    span = high - low

    def guessed(values: Floats) -> Floats:
        # Any fixed guess is valid for an item that the model missed.
        return np.nan_to_num(values[rows], nan=0.5).clip(0, 1)

    # A tie leaves the denominator, and the correction allows for which items tend to tie.
    among = np.full(len(data.ids), np.nan)
    among[sample], among[people.known(sample)] = 0, 1
    result = corrected_rate(
        guessed((chances.values - low) / span),
        (people.values[rows] - low) / span,
        data.clusters[rows],
        predicted_among=None if chances.among is None else guessed(chances.among),
        among=among[rows],
        source="simulated" if data.study.simulated else "corrected",
    )
    if result.value is None or result.low is None or result.high is None:
        return result
    value, least, most = (low + span * x for x in (result.value, result.low, result.high))
    return Estimate.of(value, least, most, result.n, result.source)


def bounds(measure: Measure, rows: Ints, data: StudyData) -> dict[str, Any] | None:
    """The least and the most that a rate can be, given the items that are tied or half voted."""
    reading = measure.people
    started = measure.over(rows[data.started[rows]])
    if reading.among is not None:
        started = started[reading.among[started] != 0]
    known = reading.known(started)
    if not measure.percent or not 0 < len(known) < len(started):
        return None
    yes, unresolved = float(reading.values[known].sum()), len(started) - len(known)
    low, high = yes / len(started), (yes + unresolved) / len(started)
    return {"unresolved": unresolved, "low": low, "high": high}
