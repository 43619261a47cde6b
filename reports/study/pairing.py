"""How one bot's items are set against another's. Each task's report picks one of these."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Bools, Floats, Ints, sums
from analysis.changes import unpaired
from reports.study.estimates import Sources
from reports.study.measures import Measure
from reports.study.results import Results


@dataclass
class Pairing:
    """Each bot has its own items, and they meet on the questions that both answered."""

    results: Results
    new: Ints
    old: Ints
    measures: list[Measure]

    paired = True

    def among(self, rows: Ints) -> "Pairing":
        return replace(self, new=np.intersect1d(self.new, rows), old=np.intersect1d(self.old, rows))

    @cached_property
    def shared(self) -> Bools:
        """For each cluster, whether it counts."""
        return (self._count(self.new) > 0) & (self._count(self.old) > 0)

    def having(self, flags: Bools) -> Bools:
        """The clusters that count, in which all of the two bots' items have this flag."""
        rows = np.union1d(self.new, self.old)
        return self.shared & (self._count(rows[~flags[rows]]) == 0)

    def change(self, measure: Measure) -> Sources:
        return self.results.estimate.difference(measure, self.new, self.old)

    def sides(self, measure: Measure) -> list[Sources]:
        """The figures of the new bot and of the old, on the questions that count."""
        counted = self.shared[self.results.data.clusters]
        return [self.results.estimate(measure, own[counted[own]]) for own in (self.new, self.old)]

    def gaps(self, values: Floats) -> Floats:
        """The new bot's mean less the old one's in each cluster, or NaN."""
        return self._means(values, self.new) - self._means(values, self.old)

    def _count(self, rows: Ints, weights: Floats | None = None) -> Floats:
        data = self.results.data
        return sums(data.clusters[rows], weights, len(data.cluster_names))

    def _means(self, values: Floats, rows: Ints) -> Floats:
        rows = rows[~np.isnan(values[rows])]
        count = self._count(rows)
        return self._count(rows, values[rows]) / np.where(count > 0, count, np.nan)


class Duel(Pairing):
    """Each item holds both bots' answers, and its measure is the new one's share of the win.

    The old one has the rest, so a vote is itself the difference.
    """

    def change(self, measure: Measure) -> Sources:
        wins = self.results.estimate(measure, self.new)
        for source in ("people", "corrected"):
            wins[source] = self.results.estimate.guarded(wins[source], self.new)
        return _stretched(wins, -1, 2)

    def sides(self, measure: Measure) -> list[Sources]:
        wins = self.results.estimate(measure, self.new)
        return [wins, _stretched(wins, 1, -1)]

    def gaps(self, values: Floats) -> Floats:
        return 2 * self._means(values, self.new) - 1


class Apart(Pairing):
    """The items answer no questions, as turns from two bots' logs, so all count and none pair."""

    paired = False

    @cached_property
    def shared(self) -> Bools:
        return self._count(np.union1d(self.new, self.old)) > 0

    def change(self, measure: Measure) -> Sources:
        new, old = self.sides(measure)
        found, rows = copy(new), np.union1d(self.new, self.old)
        for source in new:
            gap = unpaired(new[source], old[source])
            found[source] = self.results.estimate.guarded(gap, rows, (-1, 1))
        found.choice = max(new.choice, old.choice, key=lambda one: one.rank)
        return found

    def gaps(self, values: Floats) -> Floats:
        return np.full(len(self.shared), np.nan)


def _stretched(sources: Sources, start: float, times: float) -> Sources:
    found = copy(sources)
    for name, one in sources.items():
        if one.value is not None and one.low is not None and one.high is not None:
            low, high = sorted((start + times * one.low, start + times * one.high))
            found[name] = replace(one, value=start + times * one.value, low=low, high=high)
    return found
