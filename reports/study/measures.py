"""What a report measures on each item, and the three ways to estimate it for a group of items."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.correction import corrected_rate
from analysis.estimate import Estimate, Source
from analysis.rates import mean, rate
from reports.study.data import StudyData
from reports.study.randomness import Randomness

SOURCES = ("people", "model", "corrected")
NO_VOTES = "None of these items has all of its votes yet."
ALL_TIED = "People's votes on these items are all tied, or left this question empty."
NO_MODEL = "No model has judged these items."


class Sources(dict[str, Estimate]):
    """An estimate under each of SOURCES. `skewed` says that people judged hand-picked items."""

    def __init__(
        self, people: Estimate, model: Estimate, corrected: Estimate, skewed: bool
    ) -> None:
        super().__init__(people=people, model=model, corrected=corrected)
        self.skewed = skewed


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


@dataclass(frozen=True)
class Measure:
    """A rate, or with `scale` a mean between those two ends.

    `model` holds a model's verdicts. `chances`, its probabilities, serve a correction better.
    `empty` says why there is no figure when the denominator is empty.
    """

    name: str
    title: str
    people: Reading
    model: Reading | None = None
    chances: Reading | None = None
    scale: tuple[float, float] | None = None
    empty: str = ALL_TIED

    @property
    def percent(self) -> bool:
        return self.scale is None

    def reading(self, source: str) -> Reading | None:
        return self.model if source == "model" else self.people

    def behind(self, source: str, rows: Ints) -> Ints:
        """The items that a reader wants to see: a rate's yeses, or all that a mean is over."""
        reading = self.reading(source)
        known = reading.known(rows) if reading else rows[:0]
        return known[reading.values[known] > 0] if reading and self.percent else known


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


def estimate(measure: Measure, rows: Ints, data: StudyData, randomness: Randomness) -> Sources:
    def plain(reading: Reading, source: Source, empty: str) -> Estimate:
        known = reading.known(rows)
        values, clusters = reading.values[known], data.clusters[known]
        if measure.scale:
            return mean(values, clusters, source=source, empty=empty, within=measure.scale)
        return rate(values, clusters, source=source, empty=empty)

    people = plain(
        measure.people, data.source, measure.empty if data.judged[rows].any() else NO_VOTES
    )
    model = corrected = Estimate.undefined(NO_MODEL)
    if measure.model is not None and not np.isnan(measure.model.values[rows]).all():
        model = plain(measure.model, "model", measure.empty)
        corrected = _corrected(measure, rows, data, randomness)
    return Sources(people, model, corrected, randomness.skewed(data, rows))


def _corrected(measure: Measure, rows: Ints, data: StudyData, randomness: Randomness) -> Estimate:
    if data.judged[rows].all():
        return Estimate.undefined(
            "People judged all of these items, so there is nothing to correct."
        )
    if randomness.obstacle:
        return Estimate.undefined(randomness.obstacle)
    if not randomness.population[rows].all():
        return Estimate.undefined(
            "Items were added after the sample was drawn. Draw it again, on the Plan page, to "
            "cover them; the votes so far are kept."
        )
    chances = measure.chances or measure.model
    assert chances is not None
    low, high = measure.scale or (0, 1)
    span = high - low or 1

    def guessed(values: Floats) -> Floats:
        # Any fixed guess is valid for an item that the model missed.
        return np.nan_to_num(values[rows], nan=0.5).clip(0, 1)

    def sampled(values: Floats) -> Floats:
        return np.where(data.sampled[rows], values[rows], np.nan)

    result = corrected_rate(
        guessed((chances.values - low) / span),
        sampled((measure.people.values - low) / span),
        data.clusters[rows],
        predicted_among=None if chances.among is None else guessed(chances.among),
        among=None if measure.people.among is None else sampled(measure.people.among),
        source="simulated" if data.study.simulated else "corrected",
    )
    if result.value is None or result.low is None or result.high is None:
        return result
    value, least, most = (low + span * x for x in (result.value, result.low, result.high))
    return Estimate.of(value, least, most, result.n, result.source)


def bounds(measure: Measure, rows: Ints, data: StudyData) -> dict[str, Any] | None:
    """The least and the most that a rate can be, given the items that are tied or half voted."""
    reading = measure.people
    started = rows[data.started[rows]]
    if reading.among is not None:
        started = started[reading.among[started] != 0]
    known = reading.known(started)
    if not measure.percent or not 0 < len(known) < len(started):
        return None
    yes, unresolved = float(reading.values[known].sum()), len(started) - len(known)
    low, high = yes / len(started), (yes + unresolved) / len(started)
    return {"unresolved": unresolved, "low": low, "high": high}
