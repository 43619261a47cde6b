"""A study's figures for each bot: what every part of the report starts from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.utils.text import get_text_list

from analysis.arrays import Floats, Ints, sums
from analysis.estimate import Estimate
from analysis.words import counted
from reports.document.blocks import Block, cell
from reports.selections import Links
from reports.study.data import StudyData
from reports.study.estimates import Estimator
from reports.study.judgements import Judgements
from reports.study.measures import Measure, Panel, Reading
from reports.study.quoting import Sources, lead_source
from reports.study.randomness import reach

MAX_BOTS = 50
MAX_DRAWN_BOTS = 8
"""The palette has as many colours."""


@dataclass
class Part:
    """A piece of the report, for the JSON and for the document."""

    json: dict[str, Any] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)

    def __add__(self, other: "Part") -> "Part":
        return Part(self.json | other.json, self.blocks + other.blocks)


def leaves_out(items: int) -> str:
    newer = counted(items, "newer item")
    return f"That leaves out {newer}, until people have judged a sample of them." if items else ""


class Results:
    def __init__(self, data: StudyData, panels_of: Callable[[Judgements], list[Panel]]) -> None:
        self.data, self.links = data, Links(data.ids)
        self.judgements = Judgements(data)
        self.run, self.randomness = self.judgements.run, self.judgements.randomness
        self.estimate = Estimator(data, self.randomness)
        self.panels = panels_of(self.judgements)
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
        return {name: self.estimate(measure, rows) for name, measure in self.measures.items()}

    def share(self, outcomes: Floats, rows: Ints) -> Estimate:
        """People's rate of something in their labels, such as one class."""
        unjudged = Reading(np.full(len(outcomes), np.nan))
        return self.estimate(Measure("", "", Reading(outcomes), unjudged, unjudged), rows)["people"]

    def alone(self, bot: str, name: str) -> Estimate:
        """People's figure for the judged items, as if there were no others."""
        measure = self.measures[name]
        rows = measure.over(self.bots[bot])
        return self.estimate.plain(measure, measure.people, rows, self.data.source)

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

    def population(self) -> str:
        """The sentences that must go with the finding once items or bots have joined."""
        if not self.measures:
            return ""
        firsts = {bot: next(iter(figures.values())) for bot, figures in self.figures.items()}
        source = self.lead_source(list(firsts.values()))
        data, said = self.data, []
        parts = [] if source == "model" else list(self.parts.values())
        if left_out := sum(len(part.left_out) for part in parts):
            said.append(leaves_out(left_out))
        counting = np.concatenate([data.rows[:0], *(part.judged for part in parts)])
        if len(batches := np.unique(data.batches[counting])) > 1:
            # Batch 0 has the items that came after the last draw.
            newest = counted(int((data.batches == (batches[0] and batches[-1])).sum()), "item")
            said.append(f"It rests on {len(batches)} batches, the newest of {newest}.")
        if behind := [bot for bot, one in firsts.items() if one[source].value is None]:
            names = get_text_list(behind if len(behind) <= 5 else [*behind[:4], "others"], "and")
            said += [f"There is no such figure for {names} yet."] * (len(behind) < len(firsts))
        return " ".join(said)

    def source_title(self, source: str) -> str:
        """For a column's head."""
        people = "Simulated votes" if self.data.study.simulated else "People"
        corrected = f"Model, corrected by {people.lower()}"
        return {"people": people, "model": "Model", "corrected": corrected}[source]

    def by(self, source: str) -> str:
        """For a caption or a sentence, after "by"."""
        return self.source_title(source).lower().replace("model", "a model").replace(",", "")

    def lead_source(self, groups: Sequence[Sources]) -> str:
        """One source for a whole chart or sentence."""
        return lead_source(groups)

    def behind(self, measure: Measure, source: str, rows: Ints) -> Ints:
        """The items that a reader wants to see: a rate's yeses, or all that a mean is over."""
        reading, rows = measure.reading(source), measure.over(rows)
        known = reading.known(rows if source == "model" else reach(self.data, rows).judged)
        return known[reading.values[known] > 0] if measure.percent else known

    def link(self, measure: Measure, source: str, rows: Ints, bot: str, *more: str) -> str:
        judge = "model" if source == "model" else "people"
        titles = measure.full_title, bot if self.named else "", *more, f"by {self.by(judge)}"
        return self.links.to(self.behind(measure, judge, rows), *titles)

    def cell(self, bot: str, name: str, source: str = "") -> Block:
        sources, measure = self.figures[bot][name], self.measures[name]
        link = self.link(measure, source or sources.best, self.bots[bot], bot)
        return cell(sources[source or sources.best], percent=measure.percent, link=link)
