"""A panel of measures for each bot: a chart, and a table with each source side by side."""

from analysis.figures.charts import bars
from reports.document.blocks import Block, chart, section, stat, stats, table, text
from reports.study.measures import SOURCES, Panel, best, bounds
from reports.study.results import Results


def tiles(results: Results, panel: Panel) -> list[Block]:
    """The leading figures of a study of one bot, or of none."""
    if len(results.bots) != 1 or panel.shares:
        return []
    [(bot, rows)] = results.bots.items()
    shown = []
    for measure in panel.measures[:8]:
        sources = results.figures[bot][measure.name]
        link = results.link(measure, best(sources), rows, bot)
        shown.append(
            stat(measure.title, sources[best(sources)], percent=measure.percent, link=link)
        )
    return [stats(shown)]


def panel_blocks(results: Results, panel: Panel) -> list[Block]:
    groups = [figures[m.name] for figures in results.figures.values() for m in panel.measures]
    if all(one.value is None for group in groups for one in group.values()):
        return [text(f"{panel.title}: {groups[0]['people'].reason}", muted=True)]
    source = results.lead_source(groups)
    blocks = [] if tiles(results, panel) else [_chart(results, panel, source)]
    has_model = any(group["model"].value is not None for group in groups)
    if has_model:
        blocks.append(_by_source(results, panel))
    else:
        blocks.append(_by_bot(results, panel))
    if len(blocks[-1]["rows"]) > 12 or panel.shares:
        blocks[-1] = section(f"{panel.title}: the figures", blocks[-1:], folded=True)
    return blocks


def _chart(results: Results, panel: Panel, source: str) -> Block:
    names = {bot: bot if results.named else "All items" for bot in results.drawn_bots}
    figure = bars(
        f"{panel.title}, by {results.by(source)}",
        [measure.title for measure in panel.measures],
        {
            name: [results.figures[bot][m.name][source] for m in panel.measures]
            for bot, name in names.items()
        },
        links={
            name: [results.link(m, source, results.bots[bot], bot) for m in panel.measures]
            for bot, name in names.items()
        },
        percent=panel.measures[0].percent,
    )
    return chart(figure)


def _by_bot(results: Results, panel: Panel) -> Block:
    title = f"{panel.title}, by {results.by('people')}"
    note = _unresolved(results, panel)
    bots = [bot if results.named else "All items" for bot in results.bots]
    cells = [[results.cell(bot, m.name, "people") for bot in results.bots] for m in panel.measures]
    titles = [measure.title for measure in panel.measures]
    if len(bots) > 1 and len(titles) <= 5:
        rows = [[bot, *row] for bot, row in zip(bots, zip(*cells, strict=True), strict=True)]
        return table(title, ["Bot", *titles], rows, note=note)
    rows = [[name, *row] for name, row in zip(titles, cells, strict=True)]
    return table(title, ["Figure", *bots], rows, note=note)


def _by_source(results: Results, panel: Panel) -> Block:
    several = len(results.bots) > 1
    sources = SOURCES[:2] if results.data.judged.all() else SOURCES
    return table(
        f"{panel.title}, from each source",
        ["Figure", *["Bot"] * several, *map(results.source_title, sources)],
        (
            [m.title, *[bot] * several, *(results.cell(bot, m.name, source) for source in sources)]
            for m in panel.measures
            for bot in results.bots
        ),
        note=_unresolved(results, panel),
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
        f"However they fall, “{measure.title}” is {', '.join(ranges)}."
    )
