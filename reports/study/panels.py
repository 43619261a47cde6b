"""A panel of measures for each bot: a chart, and a table with each source side by side."""

from analysis.estimate import Estimate
from analysis.figures.charts import bars
from analysis.words import counted
from reports.document.blocks import Block, cell, chart, section, stat, stats, table, text
from reports.study.estimates import SOURCES, Sources, bounds
from reports.study.measures import Measure, Panel
from reports.study.results import Results


def _tiles(results: Results, panel: Panel) -> list[Block]:
    """The leading figures of a study of one bot, or of none."""
    if len(results.bots) != 1 or panel.shares or len(panel.measures) > 4:
        return []
    [(bot, rows)] = results.bots.items()
    shown = []
    for measure in panel.measures:
        sources = results.figures[bot][measure.name]
        link = results.link(measure, sources.best, rows, bot)
        shown.append(stat(measure.title, sources[sources.best], percent=measure.percent, link=link))
    return [stats(shown)]


def panel_blocks(results: Results, panel: Panel) -> list[Block]:
    groups = [figures[m.name] for figures in results.figures.values() for m in panel.measures]
    if all(one.value is None for group in groups for one in group.values()):
        return [text(f"{panel.title}: {groups[0]['people'].reason}", muted=True)]
    blocks = _tiles(results, panel) or [_chart(results, panel, results.lead_source(groups))]
    has_model = any(group["model"].value is not None for group in groups)
    figures = _by_source(results, panel) if has_model else _by_bot(results, panel)
    # The table stays open where it says more than the tiles or the chart: the sources compared.
    if not (has_model and results.data.judged.any()) or panel.shares:
        figures = section(f"Table: {panel.title}", [figures], folded=True)
    said = [_left_empty(results, panel), _what_to_quote(results, groups) * has_model]
    blocks += [text(words) for words in said if words]
    blocks.append(figures)
    if results.skew():
        blocks.append(_by_bot(results, panel, alone=True))
    return blocks + [text(words, muted=True) for words in [_unresolved(results, panel)] if words]


def _what_to_quote(results: Results, groups: list[Sources]) -> str:
    source = results.lead_source(groups)
    why = next((group.why for group in groups if group.best == source), "")
    return f"Quote the figures by {results.by(source)}. {why}".strip()


def _chart(results: Results, panel: Panel, source: str) -> Block:
    def bar(bot: str, measure: Measure) -> tuple[Estimate, str]:
        link = results.link(measure, source, results.bots[bot], bot)
        return results.figures[bot][measure.name][source], link

    if len(panel.measures) == 1:
        labels = list(results.bots)
        drawn = {panel.measures[0].title: [bar(bot, panel.measures[0]) for bot in labels]}
    else:
        labels = [measure.title for measure in panel.measures]
        drawn = {
            bot if results.named else "All items": [bar(bot, m) for m in panel.measures]
            for bot in results.drawn_bots
        }
    figure = bars(
        f"{panel.title} (by {results.by(source)})",
        labels,
        {name: [estimate for estimate, _ in own] for name, own in drawn.items()},
        links={name: [link for _, link in own] for name, own in drawn.items()},
        percent=panel.measures[0].percent,
    )
    return chart(figure)


def _by_bot(results: Results, panel: Panel, alone: bool = False) -> Block:
    def shown(bot: str, measure: Measure) -> Block:
        if alone:
            return cell(results.alone(bot, measure.name), percent=measure.percent)
        return results.cell(bot, measure.name, "people")

    title = f"{panel.title} (by {results.by('people')}{', for the judged items alone' * alone})"
    bots = [bot if results.named else "All items" for bot in results.bots]
    cells = [[shown(bot, measure) for bot in results.bots] for measure in panel.measures]
    titles = [measure.title for measure in panel.measures]
    if len(bots) > 1 and len(titles) <= 5:
        rows = [[bot, *row] for bot, row in zip(bots, zip(*cells, strict=True), strict=True)]
        return table(title, ["Bot", *titles], rows)
    rows = [[name, *row] for name, row in zip(titles, cells, strict=True)]
    return table(title, ["Figure", *bots], rows)


def _by_source(results: Results, panel: Panel) -> Block:
    several = len(results.bots) > 1
    sources = SOURCES[:2] if results.data.judged.all() else SOURCES

    def shown(bot: str, name: str, source: str) -> Block:
        found, own = results.cell(bot, name, source), results.figures[bot][name]
        return found | {"quoted": source == own.best and own[source].value is not None}

    return table(
        f"{panel.title} (from each source)",
        ["Figure", *["Bot"] * several, *map(results.source_title, sources)],
        (
            [m.title, *[bot] * several, *(shown(bot, m.name, source) for source in sources)]
            for m in panel.measures
            for bot in results.bots
        ),
        note="The figure to quote is in bold.",
    )


def _left_empty(results: Results, panel: Panel) -> str:
    measure = panel.measures[0]
    counts = [results.answered(bot, measure) for bot in results.bots if measure.optional]
    answered, judged = (sum(one[name] for one in counts) for name in ("items", "of"))
    if answered == judged:
        return ""
    return (
        f"“{panel.title}” was answered on {answered:,} of the {counted(judged, 'judged item')}. "
        "People’s figures are among those alone."
    )


def _unresolved(results: Results, panel: Panel) -> str:
    measure = panel.measures[0]
    found = {bot: bounds(measure, results.bots[bot], results.data) for bot in results.drawn_bots}
    ranges = [
        f"{one['low']:.1%} to {one['high']:.1%}" + (f" for {bot}" if len(found) > 1 else "")
        for bot, one in found.items()
        if one
    ]
    if not ranges:
        return ""
    count = sum(one["unresolved"] for one in found.values() if one)
    return (
        f"Left out as tied or waiting for votes: {count:,} of the items that have a vote. "
        f"However they fall, “{measure.title}” among the items with a vote is {', '.join(ranges)}."
    )
