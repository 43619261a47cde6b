"""Bots compared on the questions that they share, with paired intervals."""

from itertools import combinations
from typing import Any

import numpy as np

from analysis.arrays import Ints
from analysis.estimate import Estimate
from analysis.paired import difference
from reports.document.blocks import Block, cell, section, table, text
from reports.study.estimates import either_way
from reports.study.measures import Measure, Reading
from reports.study.randomness import Reach, reach
from reports.study.results import Part, Results

ONE_BOT = "There is only one bot, so there is nothing to compare it with."


def _difference(
    results: Results, measure: Measure, source: str, first: str, second: str
) -> Estimate:
    data, reading = results.data, measure.reading(source)
    sides = [measure.over(results.bots[bot]) for bot in (first, second)]
    settled = data.judged | (source == "model")
    sides = [rows[~(settled[rows] & np.isnan(reading.values[rows]))] for rows in sides]
    sides = [
        rows[np.isin(data.clusters[rows], data.clusters[others])]
        for rows, others in (sides, sides[::-1])
    ]
    a, b = (Reach(rows, rows[:0]) if source == "model" else reach(data, rows) for rows in sides)

    def gap(reading: Reading, *sides: Ints) -> Estimate:
        one, other = map(reading.known, sides)
        if not len(one) or not len(other):
            return Estimate.undefined("The two bots share no judged question that this applies to.")
        return difference(
            *(reading.values[one], data.clusters[one], reading.values[other], data.clusters[other]),
            source="model" if source == "model" else data.source,
        )

    def supposing(own: float, other: float) -> Estimate:
        return gap(reading.supposing(a.waiting, own).supposing(b.waiting, other), a.rows, b.rows)

    doubtful = len(a.waiting) + len(b.waiting)
    return either_way(gap(reading, a.judged, b.judged), doubtful, measure, supposing)


def _gap(estimate: Estimate, percent: bool) -> Block:
    shown = cell(estimate, percent=percent)
    if estimate.value is not None and estimate.low is not None and estimate.high is not None:
        clear = " *" if estimate.low > 0 or estimate.high < 0 else ""
        shown["text"] = ("+" if estimate.value > 0 else "") + shown["text"] + clear
        shown["text"] = shown["text"].replace("%", " points")
        shown["interval"] = shown["interval"].replace("%", "")
    return shown


def _table(
    results: Results,
    source: str,
    measures: list[Measure],
    gaps: dict[tuple[str, str], dict[str, Estimate]],
) -> Block:
    grid: list[Any] = [
        ["", *(measure.full_title for measure in measures)],
        *(
            [" − ".join(p), *(_gap(own[m.name], m.percent) for m in measures)]
            for p, own in gaps.items()
        ),
    ]
    if len(measures) > max(len(gaps), 5):
        grid = list(zip(*grid, strict=True))
    return table(
        f"The first bot’s figure minus the second’s, by {results.by(source)}",
        ["Difference", *grid[0][1:]],
        grid[1:],
        note="On shared questions, with paired intervals. * The interval leaves out 0.",
    )


def comparisons(results: Results) -> Part:
    if not results.named:
        return Part({"comparisons": []})
    if len(results.bots) == 1:
        reason = section("Bots compared", [text(ONE_BOT, muted=True)])
        return Part({"comparisons": [], "comparisons_reason": ONE_BOT}, [reason])
    pairs = list(combinations(results.drawn_bots, 2))
    options = {m.name for panel in results.panels if panel.shares for m in panel.measures}
    found: list[dict[str, Any]] = []
    blocks: list[Block] = []
    for source in ("people", "model"):
        if not (results.data.judged.any() if source == "people" else results.run):
            continue
        measures = [
            m
            for m in results.measures.values()
            if source == "people" or len(m.model.known(results.data.rows))
        ]
        gaps = {p: {m.name: _difference(results, m, source, *p) for m in measures} for p in pairs}
        found += [
            {"first": first, "second": second, "judged_by": source}
            | {name: gap.as_json() for name, gap in gaps[first, second].items()}
            for first, second in pairs
        ]
        if blocks and results.data.judged.all():
            continue
        for shares in (False, True):
            if shown := [m for m in measures if (m.name in options) == shares]:
                block = _table(results, source, shown, gaps)
                title = f"Table: Differences in each choice, by {results.by(source)}"
                blocks.append(section(title, [block], folded=True) if shares else block)
    return Part({"comparisons": found}, [section("Bots compared", blocks)] if blocks else [])
