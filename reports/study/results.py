"""A study's figures for each bot: what every part of the report starts from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from analysis.arrays import Floats, Ints, sums
from analysis.estimate import Estimate
from models_app.models.runs import Run
from reports.document.blocks import Block, cell
from reports.study.data import Answers, StudyData
from reports.study.links import Links
from reports.study.measures import (
    Measure,
    Panel,
    Reading,
    Sources,
    best,
    by_people,
    estimate,
    preference,
)
from reports.study.randomness import randomness_of, reach

MAX_BOTS = 50
MAX_DRAWN_BOTS = 8
"""The palette has as many colours."""


@dataclass
class Part:
    """A piece of the report, for the JSON and for the document."""

    json: dict[str, Any] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)


class Results:
    def __init__(
        self,
        data: StudyData,
        run_kind: str,
        panels_of: Callable[[StudyData, Answers | None], Sequence[Panel]],
    ) -> None:
        self.data = data
        self.links = Links(data.ids)
        self.run_kind = run_kind
        self.run = Run.objects.finished(data.study, run_kind).first()
        self.predictions = data.predictions(self.run) if self.run else None
        self.randomness = randomness_of(data, self.run)
        self.panels = list(panels_of(data, self.predictions))
        if self.randomness.run and self.randomness.run != self.run:
            frozen = panels_of(data, data.predictions(self.randomness.run))
            self.panels = [_with_chances(panel, frozen) for panel in self.panels]
        self.measures = {m.name: m for panel in self.panels for m in panel.measures}

        self.named = any(data.bot_names)
        largest = np.argsort(-sums(data.bots), kind="stable")[:MAX_BOTS]
        unnamed = "(no bot named)" if self.named else "all"
        self.bots: dict[str, Ints] = {
            data.bot_names[code] or unnamed: np.flatnonzero(data.bots == code)
            for code in largest.tolist()
        }
        self.parts = {bot: reach(data, rows) for bot, rows in self.bots.items()}
        self.drawn_bots = list(self.bots)[:MAX_DRAWN_BOTS]
        self.figures = {bot: self.estimates(rows) for bot, rows in self.bots.items()}

    def estimates(self, rows: Ints) -> dict[str, Sources]:
        return {
            name: estimate(measure, rows, self.data, self.randomness)
            for name, measure in self.measures.items()
        }

    def share(self, outcomes: Floats, rows: Ints) -> Estimate:
        """People's rate of an outcome that is no figure of its own, such as one class."""
        return by_people(Measure("", "", Reading(outcomes)), reach(self.data, rows), self.data)

    def alone(self, bot: str, name: str) -> Estimate:
        """People's figure for the judged items, as if there were no others."""
        measure = self.measures[name]
        return measure.on(measure.people, measure.over(self.bots[bot]), self.data, self.data.source)

    def answered(self, bot: str, measure: Measure) -> dict[str, int]:
        """On how many of the judged items somebody answered an optional question."""
        judged, among = self.parts[bot].judged, measure.people.among
        assert among is not None
        return {"items": int(among[judged].sum()), "of": len(judged)}

    def skew(self) -> str:
        """The sentence that must go with people's figures where their items were not random."""
        if not any(part.skewed for part in self.parts.values()):
            return ""
        return (
            f"People judged {self.data.judged.sum():,} of the {len(self.data.ids):,} items, which "
            "are not a random sample, so their intervals allow the others to fall either way."
        )

    def source_title(self, source: str) -> str:
        """For a column's head."""
        people = "Simulated votes" if self.data.study.simulated else "People"
        corrected = f"Model, corrected by {people.lower()}"
        return {"people": people, "model": "Model", "corrected": corrected}[source]

    def by(self, source: str) -> str:
        """For a caption or a sentence, after "by"."""
        return self.source_title(source).lower().replace("model", "a model").replace(",", "")

    def lead_source(self, groups: Sequence[Sources]) -> str:
        """One source for a whole chart: the best that has a figure for most of its bars."""
        defined = {
            source: sum(group[source].value is not None for group in groups)
            for source in preference(any(group.skewed for group in groups))
        }
        most = max(defined.values())
        return next(s for s, count in defined.items() if count >= 0.8 * most) if most else "people"

    def link(self, measure: Measure, source: str, rows: Ints, bot: str, *more: str) -> str:
        judge = "model" if source == "model" else "people"
        name = bot if self.named else ""
        behind = measure.behind(judge, rows, self.data)
        return self.links.to(behind, measure.full_title, name, *more, f"by {self.by(judge)}")

    def cell(self, bot: str, name: str, source: str = "") -> Block:
        sources, measure = self.figures[bot][name], self.measures[name]
        source = source or best(sources)
        link = self.link(measure, source, self.bots[bot], bot)
        return cell(sources[source], percent=measure.percent, link=link)


def _with_chances(panel: Panel, frozen: Sequence[Panel]) -> Panel:
    chances = {m.name: m.chances or m.model for one in frozen for m in one.measures}
    return replace(
        panel, measures=tuple(replace(m, chances=chances[m.name]) for m in panel.measures)
    )
