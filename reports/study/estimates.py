"""The three ways to estimate a measure for a group of items."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.correction import corrected_rate
from analysis.estimate import Estimate, Source
from analysis.rates import mean, rate
from reports.study.data import StudyData
from reports.study.measures import Measure, Reading
from reports.study.randomness import (
    PART_IMPORTED,
    PART_SEEN,
    PICKED,
    Randomness,
    Reach,
    favours,
    reach,
)

SOURCES = ("people", "model", "corrected")
NO_VOTES = "None of these items has all of its votes yet."
ALL_JUDGED = "People judged all of these items, so there is nothing to correct."
NO_MODEL = "No model has judged these items."


class Sources(dict[str, Estimate]):
    """An estimate under each of SOURCES. `skewed` says that people judged hand-picked items."""

    skewed = False

    @property
    def best(self) -> str:
        """The source to lead with."""
        order = preference(self.skewed)
        return next((name for name in order if self[name].value is not None), "people")


def preference(skewed: bool) -> tuple[str, ...]:
    """A model on every item says more about a bot than people on items that somebody chose."""
    return ("corrected", "model", "people") if skewed else ("corrected", "people", "model")


def as_json(figures: dict[str, Sources]) -> dict[str, Any]:
    """Each measure's best estimate under its name, and every estimate under its source."""
    return {name: sources[sources.best].as_json() for name, sources in figures.items()} | {
        source: {name: sources[source].as_json() for name, sources in figures.items()}
        for source in SOURCES
    }


def either_way(
    found: Estimate, doubtful: int, measure: Measure, supposing: Callable[[float, float], Estimate]
) -> Estimate:
    """Widens an interval to hold what some `doubtful` items could make of it.

    `supposing` gives the figure with those at one end of the scale. It also takes the other end.
    """
    if not doubtful or found.low is None or found.high is None:
        return found
    least, most = supposing(*measure.ends), supposing(*measure.ends[::-1])
    if least.low is None or most.high is None:
        return least if least.low is None else most
    return replace(found, low=min(found.low, least.low), high=max(found.high, most.high))


@dataclass(frozen=True)
class Estimator:
    data: StudyData
    randomness: Randomness

    def __call__(self, measure: Measure, rows: Ints, judged: Bools | None = None) -> Sources:
        """`judged` marks the items that were finished at some earlier time."""
        rows = measure.over(rows)
        part = reach(self.data, rows, judged)
        nothing = Estimate.undefined(NO_MODEL if len(rows) else measure.empty)
        found = Sources(people=nothing, model=nothing, corrected=nothing)
        whole = len(part.judged) == len(rows)
        found.skewed = part.skewed or (self.randomness.obstacle == PICKED and not whole)
        if len(rows):
            found["people"] = self._people(measure, part)
        if not np.isnan(measure.model.values[rows]).all():
            found["model"] = self.plain(measure, measure.model, rows, "model")
            obstacle = (
                ALL_JUDGED if whole else self.randomness.obstacle or PART_IMPORTED * part.skewed
            )
            found["corrected"] = (
                Estimate.undefined(obstacle) if obstacle else self._corrected(measure, rows, part)
            )
        return found

    def plain(self, measure: Measure, reading: Reading, rows: Ints, source: Source) -> Estimate:
        """The rate or the mean of these rows, as if there were no others."""
        known = reading.known(rows)
        values, clusters = reading.values[known], self.data.clusters[known]
        if measure.scale:
            return mean(values, clusters, source=source, empty=measure.empty, within=measure.scale)
        return rate(values, clusters, source=source, empty=measure.empty)

    def _people(self, measure: Measure, part: Reach) -> Estimate:
        def supposing(end: float, _: float) -> Estimate:
            reading = measure.people.supposing(part.waiting, end)
            return self.plain(measure, reading, part.rows, self.data.source)

        if not len(part.judged):
            return Estimate.undefined(NO_VOTES)
        found = self.plain(measure, measure.people, part.judged, self.data.source)
        return either_way(found, len(part.waiting), measure, supposing)

    def _corrected(self, measure: Measure, rows: Ints, part: Reach) -> Estimate:
        """Every label counts, but not what the judge says of the clusters that it was tuned on."""
        judged, waiting, chances = part.judged, part.waiting, measure.chances
        low, high = measure.ends
        if favours(~np.isnan(chances.values), rows, judged):
            return Estimate.undefined(PART_SEEN)

        def guessed(values: Floats) -> Floats:
            # Any fixed guess is valid, so long as being in the sample did not decide who gets it.
            missed = np.isnan(values[rows]) | self.randomness.shown[rows]
            guess = 0.5 if missed.all() else values[rows][~missed].mean()
            return np.where(missed, guess, values[rows]).clip(0, 1)

        def corrected(people: Reading, sample: Ints) -> Estimate:
            # A tie leaves the denominator, and the correction allows for which items tend to tie.
            among = np.full(len(self.data.ids), np.nan)
            among[sample], among[people.known(sample)] = 0, 1
            found = corrected_rate(
                guessed((chances.values - low) / (high - low)),
                (people.values[rows] - low) / (high - low),
                self.data.clusters[rows],
                predicted_among=None if chances.among is None else guessed(chances.among),
                among=among[rows],
                source="simulated" if self.data.study.simulated else "corrected",
            )
            if found.value is None or found.low is None or found.high is None:
                return found
            value, least, most = (
                low + (high - low) * x for x in (found.value, found.low, found.high)
            )
            return Estimate.of(value, least, most, found.n, found.source)

        def supposing(end: float, _: float) -> Estimate:
            return corrected(measure.people.supposing(waiting, end), part.rows)

        return either_way(corrected(measure.people, judged), len(waiting), measure, supposing)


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
