"""Bots compared on the questions that they share, with paired intervals."""

from itertools import combinations
from typing import Any

from django.urls import reverse

from reports.document.blocks import Block, section, table, text
from reports.study.changes import Change, adjust, change_cell
from reports.study.estimates import Sources
from reports.study.measures import Measure
from reports.study.pairing import Pairing
from reports.study.results import Part, Results

ONE_BOT = "There is only one bot, so there is nothing to compare it with."
NOTE = (
    "On shared questions, with paired intervals. * The interval leaves out 0. "
    "** It also survives Holm’s adjustment for every pair and figure."
)

Pair = tuple[str, str]


def _table(
    results: Results, source: str, measures: list[Measure], gaps: dict[Pair, dict[str, Change]]
) -> Block:
    def shown(gap: Change) -> Block:
        mark = " **" if gap.survives else " *" * gap.clear
        return change_cell(gap.estimate, gap.measure.percent, mark)

    grid: list[Any] = [
        ["", *(measure.full_title for measure in measures)],
        *([" − ".join(p), *(shown(own[m.name]) for m in measures)] for p, own in gaps.items()),
    ]
    if len(measures) > max(len(gaps), 5):
        grid = list(zip(*grid, strict=True))
    title = f"The first bot’s figure minus the second’s, by {results.by(source)}"
    return table(title, ["Difference", *grid[0][1:]], grid[1:], note=NOTE)


def _tables(results: Results, source: str, gaps: dict[Pair, dict[str, Change]]) -> list[Block]:
    options = {m.name for panel in results.panels if panel.shares for m in panel.measures}
    measures, blocks = [gap.measure for gap in next(iter(gaps.values())).values()], []
    for shares in (False, True):
        if shown := [m for m in measures if (m.name in options) == shares]:
            block = _table(results, source, shown, gaps)
            title = f"Table: Differences in each choice, by {results.by(source)}"
            blocks.append(section(title, [block], folded=True) if shares else block)
    return blocks


def comparisons(results: Results) -> Part:
    if not results.named:
        return Part({"comparisons": []})
    if len(results.bots) == 1:
        reason = section("Bots compared", [text(ONE_BOT, muted=True)])
        return Part({"comparisons": [], "comparisons_reason": ONE_BOT}, [reason])
    data, measures = results.data, list(results.measures.values())
    pairings = {
        (first, second): Pairing(results, results.bots[first], results.bots[second], measures)
        for first, second in combinations(results.drawn_bots, 2)
    }
    gaps = {p: {m.name: one.change(m) for m in measures} for p, one in pairings.items()}
    every: list[Sources] = [one for own in gaps.values() for one in own.values()]
    sources = {
        "people": data.judged.any(),
        "model": results.run,
        "corrected": any(one["corrected"].value is not None for one in every),
    }
    found: list[dict[str, Any]] = []
    tables: dict[str, list[Block]] = {}
    for source in (name for name, has in sources.items() if has and measures):
        known = [m for m in measures if source == "people" or len(m.model.known(data.rows))]
        changes = {}
        for pair, pairing in pairings.items():
            clusters = (pairing.shared if source == "model" else pairing.having(data.judged)).sum()
            changes[pair] = {
                m.name: Change(m, gaps[pair][m.name][source], source, int(clusters)) for m in known
            }
        adjust([one for own in changes.values() for one in own.values()])
        found += [
            {"first": first, "second": second, "judged_by": source}
            | {name: gap.as_json() for name, gap in own.items()}
            for (first, second), own in changes.items()
        ]
        tables[source] = _tables(results, source, changes)
    if not tables:
        return Part({"comparisons": found})
    blocks = tables.pop(results.lead_source(every), [])
    if others := [block for own in tables.values() for block in own]:
        blocks.append(section("Table: Differences from the other sources", others, folded=True))
    words, link = "Is one of them a new release?", reverse("compare", args=[data.study.slug])
    blocks.append(text(words, muted=True, link=link, link_text="Compare it with the old one"))
    return Part({"comparisons": found}, [section("Bots compared", blocks)])
