"""Every figure over time, with the bot's change and the judge's drift from people kept apart."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.arrays import Ints
from analysis.changes import unpaired
from analysis.estimate import Estimate
from analysis.figures.charts import timeline
from analysis.words import counted
from reports.document.blocks import Block, Row, cell, chart, section, table, text
from reports.study.changes import Change, adjust, change_cell
from reports.study.columns import Periods
from reports.study.estimates import as_json
from reports.study.judge_gap import NO_GAP, JudgeGap, checked
from reports.study.measures import Measure, Panel
from reports.study.results import Part, Results
from reports.study.tasks.base import listed, report_for

ALL_BOTS = "(all bots)"
MAX_LINES = 6
TESTS = ("change", "latest", "drift", "latest_drift")


@dataclass
class _Series:
    """One bot's rows in each period that it has any."""

    results: Results
    name: str
    rows: dict[str, Ints]
    judge: dict[str, JudgeGap]

    def __post_init__(self) -> None:
        self.figures = {period: self.results.estimates(own) for period, own in self.rows.items()}
        self.gaps = {
            period: {name: gap.over(own) for name, gap in self.judge.items()}
            for period, own in self.rows.items()
        }
        self.tests: dict[str, dict[str, Change]] = {test: {} for test in TESTS}
        periods = list(self.rows.values())
        self.halves = len(periods) - len(periods) // 2, len(periods) // 2
        if len(periods) > 1:
            self._test("change", "drift", periods, self.halves[0])
        if len(periods) > 2:
            self._test("latest", "latest_drift", periods, len(periods) - 1)
        for pair in (TESTS[:2], TESTS[2:]):
            adjust([change for test in pair for change in self.tests[test].values()])

    def _test(self, change: str, drift: str, periods: list[Ints], cut: int) -> None:
        """The periods from `cut` on, less those before."""
        results, task = self.results, report_for(self.results.data.study.task_type)
        sides = [np.sort(np.concatenate(part)) for part in (periods[cut:], periods[:cut])]
        clusters = len(np.unique(results.data.clusters[np.concatenate(sides)]))
        for name, measure in results.measures.items():
            both = [results.estimate(measure, rows) for rows in sides]
            source = both[0].best
            found = unpaired(*map(checked, both))
            if any(one.best == "model" for one in both):
                source, found = "model", unpaired(*(one["model"] for one in both))
            self.tests[change][name] = Change(
                measure, found, source, min(clusters, found.n), task.better(measure)
            )
            if name in self.judge:
                moved = unpaired(*(self.judge[name].over(rows) for rows in sides))
                self.tests[drift][name] = Change(measure, moved, "people", min(clusters, moved.n))


class _Trend:
    def __init__(self, results: Results, periods: Periods) -> None:
        self.results, self.periods = results, periods
        gaps = {
            name: gap for name, m in results.measures.items() if (gap := JudgeGap.of(results, m))
        }
        bots = {bot: results.bots[bot] for bot in results.drawn_bots}
        dated = {bot: self._by_period(rows) for bot, rows in bots.items()}
        if len(bots) > 1 and all(len(own) < len(periods.rows) for own in dated.values()):
            # Releases that follow each other are one product to its users.
            dated = {ALL_BOTS: periods.rows} | dated
        self.series = [_Series(results, bot, own, gaps) for bot, own in dated.items() if own]

    def _by_period(self, rows: Ints) -> dict[str, Ints]:
        own = np.zeros(len(self.results.data.ids), dtype=bool)
        own[rows] = True
        return {name: at[own[at]] for name, at in self.periods.rows.items() if own[at].any()}

    def as_json(self) -> dict[str, Any]:
        def figures(series: _Series, period: str) -> dict[str, Any]:
            gaps = {name: gap.as_json() for name, gap in series.gaps[period].items()}
            return as_json(series.figures[period]) | {"judge_gap": gaps}

        return {
            "periods": [
                {"period": period, "items": len(rows)}
                | {"judged": int(self.results.data.judged[rows].sum())}
                | {"bots": {s.name: figures(s, period) for s in self.series if period in s.rows}}
                for period, rows in self.periods.rows.items()
            ],
            "bots": {
                series.name: {
                    test: {name: change.as_json() for name, change in own.items()}
                    for test, own in series.tests.items()
                }
                for series in self.series
            },
        }

    def finding(self) -> str:
        every = self.periods.every
        if len(self.periods.rows) < 2:
            return f"All of these items are of one {every}, so there is no trend yet."
        leading = self.series[: 1 if self.series[0].name == ALL_BOTS else 2]
        said = [words for series in leading if (words := self._story(series))]
        return " ".join(said) or "There is no trend yet: too few of these items have been judged."

    def _story(self, series: _Series) -> str:
        known = [one for one in series.tests["change"].values() if one.estimate.value is not None]
        if not known:
            return ""
        lead, every = max(known, key=lambda one: abs(one.better)), self.periods.every
        first, last = (counted(count, every).removeprefix("1 ") for count in series.halves)
        whose = f" for {series.name}" * (self.results.named and series.name != ALL_BOTS)
        moved = f"got {lead.way}" if lead.survives else f"perhaps got {lead.way}"
        said = [
            f"Judged by {self.results.by(lead.source)}, “{lead.measure.full_title}”{whose} "
            f"{moved if lead.clear else 'shows no clear change'}: {lead.text} from the first "
            f"{first} to the last {last}."
        ]
        if others := [one for one in known if one.survives and one is not lead]:
            titles = listed(f"“{one.measure.full_title}” ({one.way})" for one in others)
            said.append(f"What clearly changed besides: {titles}.")
        latest = series.tests["latest"].get(lead.measure.name)
        if latest and latest.survives and not (lead.survives and lead.way == latest.way):
            said.append(
                f"By {self.results.by(latest.source)}, the latest {every} is {latest.way} than "
                f"those before: {latest.text}."
            )
        return " ".join([*said, self._drift(series, lead)]).strip()

    def _drift(self, series: _Series, lead: Change) -> str:
        if lead.source == "model":
            return (
                "That may be the bot or the judge. People’s votes on a sample of each "
                f"{self.periods.every} tell them apart."
            )
        tests = [one for test in TESTS[2:] for one in series.tests[test].values()]
        own = [one for one in tests if one.measure is lead.measure]
        for one in (*own, *tests):
            if one.survives:
                return (
                    f"The judge has drifted: on “{one.measure.full_title}”, its gap from people "
                    f"moved by {one.text}."
                )
        if not own or own[0].estimate.value is None:
            return ""
        drift = "may have drifted" if own[0].clear else "shows no clear drift"
        return f"The judge {drift} from people: {own[0].text}."

    def blocks(self) -> list[Block]:
        shown: list[Block] = []
        for panel in self.results.panels:
            if panel.shares:
                shown += self._shares(panel)
                continue
            for measure in panel.measures:
                own = self._measure(measure)
                shown += [section(measure.full_title, own, folded=True)] if shown and own else own
        return shown + self._tests()

    def _chart(
        self, title: str, lines: dict[str, tuple[_Series, Measure, str]], gaps: bool = False
    ) -> list[Block]:
        """Each line is of a series and a measure, by "people" (corrected or not) or "model"."""
        points: dict[str, list[Estimate]] = {}
        links: dict[str, list[str]] = {}
        for name, (series, measure, source) in lines.items():
            own = {period: self._point(series, period, measure, source) for period in series.rows}
            if any(one.value is not None for one in own.values()):
                points[name] = [own.get(period, NO_GAP) for period in self.periods.rows]
                links[name] = [self._link(series, p, measure, source) for p in self.periods.rows]
        if not points:
            return []
        percent = next(iter(lines.values()))[1].percent
        places = self.periods.places
        return [chart(timeline(title, places, points, links=links, percent=percent, zero=gaps))]

    def _point(self, series: _Series, period: str, measure: Measure, source: str) -> Estimate:
        if source == "gap":
            return series.gaps[period].get(measure.name, NO_GAP)
        sources = series.figures[period][measure.name]
        return sources["model"] if source == "model" else checked(sources)

    def _link(self, series: _Series, period: str, measure: Measure, source: str) -> str:
        rows = series.rows.get(period)
        if rows is None:
            return ""
        if source == "gap":
            differ = series.judge[measure.name].differing(rows)
            return self.results.links.to(differ, "The model differs", measure.full_title, period)
        return self.results.link(measure, source, rows, series.name, period)

    def _named(self, series: _Series, words: str) -> str:
        return f"{series.name}: {words}" if len(self.series) > 1 else words

    def _measure(self, measure: Measure) -> list[Block]:
        people, each = self.results.source_title("people"), f"each {self.periods.every}"
        drawn = self.series[:1] if self.series[0].name == ALL_BOTS else self.series
        titles = {"people": f"{people}, with the model’s help" if self.results.run else people}
        if len(drawn) <= 2 or not self.results.data.judged.any():
            titles["model"] = "The model alone"
        lines = {self._named(s, t): (s, measure, key) for s in drawn for key, t in titles.items()}
        blocks = self._chart(f"The bot: {measure.full_title}, {each}", lines)
        if not blocks:
            return []
        titles |= {"model": "The model alone"} if self.results.run else {}
        if measure.name in self.series[0].judge:
            titles["gap"] = gap = f"The model less {people.lower()}"
            gaps = {self._named(s, gap): (s, measure, "gap") for s in drawn}
            blocks += self._chart(f"The judge: {gap.lower()}, {each}", gaps, gaps=True)
        if not self.results.run:
            titles.pop("model", None)
        columns = [(title, measure, source) for source, title in titles.items()]
        return [*blocks, self._table(measure.full_title, columns)]

    def _shares(self, panel: Panel) -> list[Block]:
        series = self.series[0]
        groups = [own[m.name] for own in series.figures.values() for m in panel.measures]
        source = "model" if self.results.lead_source(groups) == "model" else "people"

        def size(measure: Measure) -> float:
            return sum(self._point(series, p, measure, source).value or 0 for p in series.rows)

        largest = sorted(panel.measures, key=size, reverse=True)[:MAX_LINES]
        title = self._named(series, f"{panel.title} (by {self.results.by(source)})")
        drawn = self._chart(title, {m.title: (series, m, source) for m in largest})
        return drawn and [
            *drawn,
            self._table(title, [(m.title, m, source) for m in panel.measures]),
        ]

    def _table(self, title: str, columns: list[tuple[str, Measure, str]]) -> Block:
        def shown(series: _Series, period: str, measure: Measure, source: str) -> Block:
            point = self._point(series, period, measure, source)
            if source == "gap":
                return change_cell(point, measure.percent)
            link = self._link(series, period, measure, source)
            return cell(point, percent=measure.percent, link=link)

        several = len(self.series) > 1
        rows: list[Row] = [
            [period, *[s.name] * several, *(shown(s, period, m, key) for _, m, key in columns)]
            for period in self.periods.rows
            for s in self.series
            if period in s.rows
        ]
        first = {"week": "Week of"}.get(self.periods.every, self.periods.every.capitalize())
        heads = [first, *["Bot"] * several, *(name for name, _, _ in columns)]
        return section(f"Table: {title}", [table(title, heads, rows)], folded=True)

    def _tests(self) -> list[Block]:
        def shown(change: Change | None) -> Block | str:
            if change is None:
                return ""
            mark = " *" * change.survives + " (model)" * (change.source == "model")
            return change_cell(change.estimate, change.measure.percent, mark)

        latest = f"latest {self.periods.every}"
        titles = ("The bot: later half", f"The bot: {latest}")
        heads = dict(
            zip(TESTS, (*titles, *(t.replace("bot", "judge") for t in titles)), strict=True)
        )
        tests = [test for test in TESTS if any(series.tests[test] for series in self.series)]
        rows: list[Row] = [
            [self._named(s, m.full_title), *(shown(s.tests[test].get(name)) for test in tests)]
            for s in self.series
            for name, m in self.results.measures.items()
            if name in s.tests["change"]
        ]
        note = (
            "Each is less all that came before it. The judge’s is the change in its gap from "
            "people. * It survives Holm’s adjustment for all these figures."
        )
        found = table("What changed", ["Figure", *map(heads.__getitem__, tests)], rows, note=note)
        return [found] if rows else []


def trend(results: Results, column: str, periods: Periods) -> Part:
    found = _Trend(results, periods)
    notes = [periods.guess]
    if len(periods.undated):
        notes.append(f"Left out, with no date: {counted(len(periods.undated), 'item')}.")
    json = {"column": column, "every": periods.every, "undated": len(periods.undated)}
    json |= {"finding": found.finding(), **found.as_json()}
    link = results.links.to(periods.undated, "No date", column)
    said = " ".join(filter(None, notes))
    blocks = [text(said, muted=True, link=link, link_text="See them")] * bool(said) + found.blocks()
    shown = section(f"By {column}, each {periods.every}", blocks) | {"id": "breakdown"}
    return Part({"trend": json}, [shown])
