"""The three ways to estimate a measure for a group of items, and which of them to quote."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.correction import FEWEST_LABELS, NOT_RANDOM, Fit, fit, unlike_the_rest
from analysis.estimate import Estimate, Source
from analysis.paired import difference
from analysis.rates import mean, rate
from analysis.sequential import at_any_look
from reports.study.data import StudyData
from reports.study.measures import Measure, Reading
from reports.study.quoting import SOURCES, Choice, Sources, choose
from reports.study.randomness import (
    PART_IMPORTED,
    PART_SEEN,
    PICKED,
    SLACK,
    Randomness,
    Reach,
    favours,
    reach,
)

__all__ = ["SOURCES", "Estimator", "Sources", "as_json", "bounds"]

NO_VOTES = "None of these items has all of its votes yet."
ALL_JUDGED = "People judged all of these items, so there is nothing to correct."
NO_MODEL = "No model has judged these items."
NOT_SHARED = "The two bots share no judged question that this applies to."


def as_json(figures: dict[str, Sources]) -> dict[str, Any]:
    """Each measure's estimate to quote under its name, and every estimate under its source."""
    return (
        {name: sources[sources.best].as_json() for name, sources in figures.items()}
        | {
            source: {name: sources[source].as_json() for name, sources in figures.items()}
            for source in SOURCES
        }
        | {"why": {name: sources.why for name, sources in figures.items()}}
    )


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
class _Side:
    """Some rows, and the part of them that stands for all."""

    rows: Ints
    part: Reach


@dataclass(frozen=True)
class Estimator:
    data: StudyData
    randomness: Randomness
    _choices: dict[bytes, Choice] = field(default_factory=dict)

    def __call__(self, measure: Measure, rows: Ints, judged: Bools | None = None) -> Sources:
        """For any rows. `judged` marks the items that were finished at some earlier time."""
        rows = measure.over(rows)
        side = self._side(rows, judged)
        nothing = Estimate.undefined(NO_MODEL if len(rows) else measure.empty)
        found = self._sources([side], nothing)
        if len(rows):
            found["people"] = self._people(measure, side.part)
        if not np.isnan(measure.model.values[rows]).all():
            found["model"] = self.plain(measure, measure.model, rows, "model")
        if len(rows) and self._has_judge(measure):
            found["corrected"] = self._corrected(measure, [side], found["people"])
        return found

    def difference(self, measure: Measure, first: Ints, second: Ints) -> Sources:
        """The first rows' figure less the second's, paired on the clusters that they share.

        Each side is corrected by its own labels, so a judge that favours one does not move it.
        """
        both = self._shared(measure.over(first), measure.over(second))
        sides = [self._side(rows) for rows in both]
        # A batch that one side leaves out for now is no ground for comparing.
        if any(len(side.part.left_out) for side in sides):
            sides = [self._side(rows) for rows in self._shared(*(side.rows for side in sides))]
        found = self._sources(sides, Estimate.undefined(NO_MODEL))
        parts = [side.part for side in sides]
        found["people"] = self._either_way(
            measure, sides, partial(self._apart, source=self.data.source, parts=parts)
        )
        if not np.isnan(measure.model.values).all():
            said = self._shared(*(rows[~np.isnan(measure.model.values[rows])] for rows in both))
            found["model"] = self._apart(measure.model, said, "model")
        if self._has_judge(measure):
            found["corrected"] = self._corrected(measure, sides, found["people"])
        rows, span = np.concatenate(both), measure.ends[1] - measure.ends[0]
        for source in ("people", "corrected"):
            found[source] = self.guarded(found[source], rows, (-span, span))
        return found

    def guarded(
        self, found: Estimate, rows: Ints, within: tuple[float, float] = (0, 1)
    ) -> Estimate:
        """Widens an interval that a decision rests on, unless this is the one look planned."""
        data, sample = self.data, self.randomness.sample
        asked = rows[data.targets[rows] > 0]
        under_way = (~data.judged[asked]).sum() > SLACK * len(asked)
        if found.source == "model" or not (
            under_way or (sample and sample.details.get("repeated"))
        ):
            return found
        return at_any_look(found, len(np.unique(data.clusters[rows])), within)

    def plain(
        self,
        measure: Measure,
        reading: Reading,
        rows: Ints,
        source: Source,
        part: Reach | None = None,
    ) -> Estimate:
        """The rate or the mean of these rows: as if there were no others, or as a `part`."""
        known = reading.known(rows)
        values, clusters = reading.values[known], self.data.clusters[known]
        weights = part and part.weights_of(known)
        given: dict[str, Any] = {"weights": weights, "source": source, "empty": measure.empty}
        if measure.scale:
            return mean(values, clusters, within=measure.scale, **given)
        return rate(values, clusters, **given)

    def choice(self, rows: Ints) -> Choice:
        """What is quoted for these rows follows from all items of their bots."""
        bots = np.unique(self.data.bots[rows])
        if (key := bots.tobytes()) not in self._choices:
            theirs = np.flatnonzero(np.isin(self.data.bots, bots))
            self._choices[key] = choose(self.data, self.randomness, theirs)
        return self._choices[key]

    def _side(self, rows: Ints, judged: Bools | None = None) -> _Side:
        part = reach(self.data, rows, judged)
        return _Side(rows[~np.isin(rows, part.left_out)], part)

    def _shared(self, first: Ints, second: Ints) -> list[Ints]:
        clusters = self.data.clusters
        pairs = (first, second), (second, first)
        return [rows[np.isin(clusters[rows], clusters[others])] for rows, others in pairs]

    def _sources(self, sides: list[_Side], nothing: Estimate) -> Sources:
        found = Sources(people=nothing, model=nothing, corrected=nothing)
        found.choice = max((self.choice(side.rows) for side in sides), key=lambda one: one.rank)
        picked = self.randomness.obstacle == PICKED
        found.skewed = any(
            side.part.skewed or (picked and len(side.part.judged) < len(side.rows))
            for side in sides
        )
        return found

    def _has_judge(self, measure: Measure) -> bool:
        return not (np.isnan(measure.chances.values) & np.isnan(measure.model.values)).all()

    def _people(self, measure: Measure, part: Reach) -> Estimate:
        def supposing(end: float, _: float) -> Estimate:
            reading = measure.people.supposing(part.waiting, end)
            return self.plain(measure, reading, part.rows, self.data.source, part)

        if not len(part.judged):
            return Estimate.undefined(NO_VOTES)
        found = self.plain(measure, measure.people, part.judged, self.data.source, part)
        return either_way(found, len(part.waiting), measure, supposing)

    def _apart(
        self, reading: Reading, sides: list[Ints], source: Source, parts: Sequence[Reach] = ()
    ) -> Estimate:
        one, other = map(reading.known, sides)
        if not len(one) or not len(other):
            return Estimate.undefined(NOT_SHARED)
        values, clusters = reading.values, self.data.clusters
        weights = (parts[0].weights_of(one), parts[1].weights_of(other)) if parts else (None, None)
        both = values[one], clusters[one], values[other], clusters[other]
        return difference(*both, weights=weights, source=source)

    def _corrected(self, measure: Measure, sides: list[_Side], people: Estimate) -> Estimate:
        """A group with few labels, or that the judge has not seen, has people's figure."""
        if self.data.judged.all() or (
            self.randomness.obstacle and all(self.data.judged[side.rows].all() for side in sides)
        ):
            return Estimate.undefined(ALL_JUDGED)
        if self.randomness.obstacle or any(side.part.skewed for side in sides):
            return Estimate.undefined(self.randomness.obstacle or PART_IMPORTED)
        if (labels := min(self.choice(side.rows).labels for side in sides)) < FEWEST_LABELS:
            return Estimate.undefined(
                f"A correction needs people’s labels on {FEWEST_LABELS} such items, "
                f"and has {labels}."
            )
        seen = ~np.isnan(measure.chances.values)
        if any(favours(seen, side.rows, side.part) for side in sides):
            return Estimate.undefined(PART_SEEN)
        counts = [len(measure.people.known(side.part.judged)) for side in sides]
        if min(counts) < FEWEST_LABELS or not any(
            seen[side.rows].any() and len(side.part.judged) < len(side.rows) for side in sides
        ):
            return people
        for side in sides:
            guesses = self._guessed(measure.chances.values, side.rows, measure.ends)
            weights, clusters = side.part.weights_of(side.rows), self.data.clusters[side.rows]
            if unlike_the_rest(guesses, weights, clusters):
                return Estimate.undefined(NOT_RANDOM)
        return self._fitted(measure, sides)

    def _guessed(self, values: Floats, rows: Ints, ends: tuple[float, float] = (0, 1)) -> Floats:
        """Every label counts, but not what the judge says of the clusters that it was tuned on.

        Any fixed guess is valid, so long as being in the sample did not decide who gets it.
        """
        own = (values[rows] - ends[0]) / (ends[1] - ends[0])
        missed = np.isnan(own) | self.randomness.shown[rows]
        return np.where(missed, 0.5 if missed.all() else own[~missed].mean(), own).clip(0, 1)

    def _fitted(self, measure: Measure, sides: list[_Side]) -> Estimate:
        """One side's corrected figure, or two sides' difference."""
        source: Source = "simulated" if self.data.study.simulated else "corrected"
        (low, high), chances = measure.ends, measure.chances

        def fitted(people: Reading, side: _Side, sample: Ints, aided: bool = True) -> Fit:
            rows = side.rows
            among = chances.among if aided else None
            # A tie leaves the denominator, and the correction allows for which items tend to tie.
            return fit(
                self._guessed(chances.values, rows, measure.ends) if aided else np.zeros(len(rows)),
                (people.values[rows] - low) / (high - low),
                self.data.clusters[rows],
                side.part.weights_of(rows) * np.isin(rows, sample),
                np.isin(rows, people.known(sample)).astype(float),
                None if among is None else self._guessed(among, rows),
                worst=0.5 if measure.scale else 1,
            )

        def figure(people: Reading, samples: list[Ints]) -> Estimate:
            each = list(zip(sides, samples, strict=True))
            if len(each) == 1:
                return fitted(people, *each[0]).estimate(source).scaled(high - low, low)
            aided, unaided = (
                fitted(people, *each[0], helped).less(fitted(people, *each[1], helped))
                for helped in (True, False)
            )
            return aided.tuned(unaided).estimate(source, -1).scaled(high - low, 0)

        return self._either_way(measure, sides, figure)

    def _either_way(
        self,
        measure: Measure,
        sides: list[_Side],
        figure: Callable[[Reading, list[Ints]], Estimate],
    ) -> Estimate:
        parts = [side.part for side in sides]

        def supposing(*ends: float) -> Estimate:
            people = measure.people
            for part, end in zip(parts, ends, strict=False):
                people = people.supposing(part.waiting, end)
            return figure(people, [part.rows for part in parts])

        found = figure(measure.people, [part.judged for part in parts])
        return either_way(found, sum(len(part.waiting) for part in parts), measure, supposing)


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
