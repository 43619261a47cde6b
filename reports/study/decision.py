"""Is a new bot better than an old one, worse, or the same? If nobody knows yet, what would tell?"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Ints
from analysis.changes import Verdict, verdict
from analysis.errors import InputError
from analysis.estimate import Estimate, Z
from analysis.planning import FEWEST_QUESTIONS, Assumptions, detectable, plan_difference
from analysis.sequential import boundary
from reports.study.asked import BETTER, Asked, require
from reports.study.estimates import Sources
from reports.study.measures import Measure
from reports.study.pairing import Pairing
from reports.study.results import Results
from reports.study.tasks.base import report_for

USUAL_MARGIN = 0.03
"""Of the figure's range: 3 points for a rate."""
FIRST_SAMPLE = (50, 150)
"""The least and the most questions to ask for while only a judge has said what the change is."""
SMALLEST_STEP = 10
MOST_QUESTIONS = 1_000_000


@dataclass(frozen=True)
class Decision:
    """On one figure. `better` is 1 if more of it is good, -1 if less is, and 0 if neither."""

    pairing: Pairing
    measure: Measure
    margin: float
    better: int
    sources: Sources

    @property
    def change(self) -> Estimate:
        return self.sources[self.sources.best]

    @property
    def checked(self) -> bool:
        """Whether the change rests on people's votes."""
        return self.sources.best != "model" and self.change.value is not None

    @property
    def verdict(self) -> Verdict:
        """A judge alone decides nothing, since it may favour one bot."""
        return verdict(self.change, self.margin, self.better) if self.checked else "undecided"

    @property
    def settled(self) -> bool:
        return self.verdict != "undecided"

    @property
    def shared(self) -> int:
        return int(self.pairing.shared.sum())

    @cached_property
    def rows(self) -> Ints:
        """Both bots' items on the questions that count."""
        rows = np.union1d(self.pairing.new, self.pairing.old)
        return rows[self.pairing.shared[self.pairing.results.data.clusters[rows]]]

    @property
    def batches(self) -> list[int]:
        """Those that hold its items, if the study has others: their votes would tell nothing."""
        every = self.pairing.results.data.batches
        own = np.unique(every[self.rows]).tolist()
        return own if len(own) < len(np.unique(every)) else []

    @cached_property
    def judged(self) -> int:
        """The shared questions that people have judged for both bots."""
        return int(self.pairing.having(self.pairing.results.data.judged).sum())

    @property
    def more_questions(self) -> int:
        """How many more of the shared questions people should judge. All may be too few."""
        return min(self.needed, self.shared) - self._useful

    @cached_property
    def needed(self) -> int:
        """The judged questions that would settle it four times in five, if the change is real.

        It is settled once the interval leaves out 0, or else lies within the margin.
        """
        if self.settled or not self.shared:
            return self._useful
        size = abs(self.change.value or 0)
        wanted, assumed = max(size, self.margin - size, 1e-9), self._assumptions()
        planned = plan_difference(wanted, assumed)
        questions = planned.questions
        if not self.checked and self._useful < self.shared:
            return min(max(questions, FIRST_SAMPLE[0]), FIRST_SAMPLE[1], self.shared)
        if planned.margin > wanted:
            questions = math.ceil(self.shared * (detectable(self.shared, assumed) / wanted) ** 2)
        least = max(FEWEST_QUESTIONS, self._useful + SMALLEST_STEP)
        if planned.margin <= wanted and self._useful < self.shared:
            least = min(least, self.shared)
        return min(max(questions, least), MOST_QUESTIONS)

    @property
    def _useful(self) -> int:
        """Votes on items that somebody chose take a random sample no further."""
        return self.judged if self.checked or self.judged == self.shared else 0

    def _assumptions(self) -> Assumptions:
        """The spread and the judge's worth under which a plan gives the intervals seen so far."""
        low, high = self.measure.ends
        usual = Assumptions(self.shared)
        people, best = _variance(self.sources["people"]), _variance(self.change)
        if self.checked and people and best and self.judged >= SMALLEST_STEP:
            unjudged = 1 - self.judged / self.shared
            explained = min(max((1 - best / people) / unjudged, 0), 0.9) if unjudged else 0
            spread = people * self.judged * self._widening() ** 2
            return replace(usual, disagreement=spread, explained=explained)
        if model := _variance(self.sources["model"]):
            return replace(usual, disagreement=model * self.shared)
        return replace(usual, disagreement=usual.disagreement * (high - low) ** 2)

    def _widening(self) -> float:
        """A sample that is enlarged after a look gets wider intervals, unless it has them now."""
        probe, rows = Estimate(0.5, 0.49, 0.51), self.pairing.new
        if (
            self.judged == self.shared
            or self.pairing.results.estimate.guarded(probe, rows) != probe
        ):
            return 1
        return boundary(self.shared) / Z


def _variance(found: Estimate) -> float | None:
    if found.low is None or found.high is None:
        return None
    return ((found.high - found.low) / 2 / Z) ** 2


def decide(results: Results, asked: Asked) -> Decision:
    """On the figure asked for, or else the first whose good direction is known."""
    task = report_for(results.data.study.task_type)
    contenders = task.contenders(results)
    for name in (asked.bot, asked.against):
        require(name, contenders, "bot")
    pairing = task.pairing(results, asked.bot, asked.against)
    measures = {measure.name: measure for measure in pairing.measures}
    if not measures:
        raise InputError("This study asks only for free text, so it has no figure to compare.")
    if asked.figure:
        require(asked.figure, measures, "figure")
    measure = measures.get(asked.figure) or max(
        pairing.measures, key=lambda measure: abs(task.better(measure))
    )
    low, high = measure.ends
    if asked.margin is not None and asked.margin >= high - low:
        hint = "For 3 points, write 0.03." if measure.percent else "Give a smaller one."
        raise InputError(f"A margin of {asked.margin:g} covers any change there can be. {hint}")
    margin = usual_margin(measure) if asked.margin is None else asked.margin
    better = BETTER.get(asked.better) or task.better(measure)
    return Decision(pairing, measure, margin, better, pairing.change(measure))


def usual_margin(measure: Measure) -> float:
    """A count has no upper end, so its margin is a tenth of one."""
    return 0.1 if measure.is_count else round(USUAL_MARGIN * (measure.ends[1] - measure.ends[0]), 6)
