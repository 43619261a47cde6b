"""How far a judge's verdicts lie above people's labels, on any rows."""

import math
from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.changes import unpaired
from analysis.estimate import Estimate
from reports.study.estimates import Sources
from reports.study.measures import Measure, Reading
from reports.study.results import Results

NOT_RANDOM = Estimate.undefined("People judged items that are not a random sample.")
NO_GAP = Estimate.undefined("People and a model have not both judged these items.")


def checked(sources: Sources) -> Estimate:
    """The figure that rests on people, which a judge's drift cannot move."""
    if sources.skewed:
        return NOT_RANDOM
    return sources["people" if sources["corrected"].value is None else "corrected"]


@dataclass(frozen=True)
class JudgeGap:
    """`measure` is the verdict less the label, on the items that the judge has seen."""

    results: Results
    measure: Measure
    parts: tuple[Measure, ...] = ()

    @classmethod
    def of(cls, results: Results, measure: Measure) -> "JudgeGap | None":
        """A ratio has none, since people and the judge each pick their own items for it."""
        said = ~np.isnan(measure.model.values)
        if measure.model.among is not None or not said.any():
            return None
        applies = said if measure.applies is None else said & measure.applies
        nothing = Reading(np.full(len(said), np.nan))

        def of(values: Floats, scale: tuple[float, float] | None = None) -> Measure:
            people = replace(measure.people, values=values)
            return Measure("", "", people, nothing, nothing, scale, applies=applies)

        gaps, span = measure.model.values - measure.people.values, np.ptp(measure.ends)
        parts = (of(gaps.clip(0)), of((-gaps).clip(0))) if measure.percent else ()
        return cls(results, of(gaps, (-span, span)), parts)

    def over(self, rows: Ints) -> Estimate:
        """For a rate, the share of wrong yeses less that of wrong noes.

        Each is rare, and needs a rate's interval: a mean's is too narrow when few were seen.
        """
        if not self.results.data.judged[self.measure.over(rows)].any():
            return NO_GAP
        if not self.parts:
            return checked(self.results.estimate(self.measure, rows))
        above, below = (checked(self.results.estimate(part, rows)) for part in self.parts)
        up, down = above.value or 0, below.value or 0
        # No item is both, so the two move against each other.
        together = -math.sqrt(up * down / ((1 - up) * (1 - down))) if up and down else 0
        return replace(unpaired(above, below, correlation=together), n=above.n)

    def differing(self, rows: Ints) -> Ints:
        known = self.measure.people.known(rows)
        return known[np.flatnonzero(self.measure.people.values[known])]
