"""Every figure for each value of a column."""

from collections.abc import Sequence

import numpy as np

from analysis.agreement import alpha
from analysis.arrays import Ints
from analysis.estimate import Estimate
from analysis.figures.charts import bars, heatmap
from reports.document.blocks import Block, cell, chart, section, table
from reports.study.agreement import Axis, AxisVotes
from reports.study.columns import title_of
from reports.study.estimates import as_json
from reports.study.measures import Measure, Panel
from reports.study.results import Part, Results


class _Grid:
    """The figures of each (value, bot)."""

    def __init__(self, results: Results, column: str, groups: dict[str, Ints]) -> None:
        self.results, self.values = results, list(groups)
        self.title = title_of(column)
        self.rows = {
            (value, bot): rows[np.isin(rows, results.bots[bot])]
            for value, rows in groups.items()
            for bot in results.drawn_bots
        }
        self.figures = {place: results.estimates(rows) for place, rows in self.rows.items()}
        self.places = [place for place, rows in self.rows.items() if len(rows)]

    def link(self, place: tuple[str, str], measure: Measure, source: str) -> str:
        value, bot = place
        return self.results.link(measure, source, self.rows[place], bot, f"{self.title}: {value}")

    def blocks(self, panel: Panel) -> list[Block]:
        groups = [self.figures[place][m.name] for place in self.places for m in panel.measures]
        source = self.results.lead_source(groups)
        if all(group[source].value is None for group in groups):
            return []
        caption = f"(for each value of {self.title}, by {self.results.by(source)})"
        figures = self._table(panel, source, caption)
        if panel.shares:
            charts = [self._heatmap(panel, source, caption)]
        else:
            charts = [self._bars(measure, source, caption) for measure in panel.measures[:2]]
        return [*charts, section(f"Table: {panel.title}", [figures], folded=True)]

    def _names(self, place: tuple[str, str]) -> list[str]:
        return list(place[: 1 + (len(self.results.bots) > 1)])

    def _table(self, panel: Panel, source: str, caption: str) -> Block:
        heads = self._names((self.title[:1].upper() + self.title[1:], "Bot"))
        return table(
            f"{panel.title} {caption}",
            [*heads, *(measure.title for measure in panel.measures)],
            (
                [
                    *self._names(place),
                    *(
                        cell(
                            self.figures[place][m.name][source],
                            percent=m.percent,
                            link=self.link(place, m, source),
                        )
                        for m in panel.measures
                    ),
                ]
                for place in self.places
            ),
        )

    def _bars(self, measure: Measure, source: str, caption: str) -> Block:
        places = {bot: [(value, bot) for value in self.values] for bot in self.results.drawn_bots}
        figure = bars(
            f"{measure.title} {caption}",
            self.values,
            {b: [self.figures[p][measure.name][source] for p in own] for b, own in places.items()},
            links={b: [self.link(p, measure, source) for p in own] for b, own in places.items()},
            percent=measure.percent,
        )
        return chart(figure)

    def _heatmap(self, panel: Panel, source: str, caption: str) -> Block:
        shares = [
            [self.figures[p][m.name][source].value for m in panel.measures] for p in self.places
        ]
        figure = heatmap(
            f"{panel.title} {caption}",
            [", ".join(self._names(place)) for place in self.places],
            [measure.title for measure in panel.measures],
            shares,
            texts=[[f"{share:.0%}" if share else "" for share in row] for row in shares],
            links=[[self.link(p, m, source) for m in panel.measures] for p in self.places],
        )
        return chart(figure)


def breakdown(
    results: Results, axes: Sequence[Axis], column: str, groups: dict[str, Ints], drawn: bool = True
) -> Part:
    """A trend draws its own charts, and takes only the JSON."""
    data, grid = results.data, _Grid(results, column, groups)
    blocks = [block for panel in results.panels * drawn for block in grid.blocks(panel)]
    alphas: dict[str, dict[str, Estimate]] = {value: {} for value in groups}
    for axis in axes:
        on_axis = AxisVotes(data, axis)
        for value, rows in groups.items():
            votes, places = on_axis.on(rows)
            clusters = data.clusters[places]
            alphas[value][axis.name] = alpha(
                votes, on_axis.level, clusters, weights=data.weights[places], source=data.source
            )
    if drawn and axes and len(data.vote_rows):
        agreement = table(
            f"Krippendorff’s alpha among {results.by('people')}, for each value of {grid.title}",
            ["Value", *(axis.title for axis in axes)],
            ([v, *(cell(a, percent=False) for a in own.values())] for v, own in alphas.items()),
        )
        blocks.append(section("Table: Agreement", [agreement], folded=True))
    found = {
        value: {
            "items": len(rows),
            "alpha": {name: one.as_json() for name, one in alphas[value].items()},
            "bots": {b: as_json(grid.figures[v, b]) for v, b in grid.places if v == value},
        }
        for value, rows in groups.items()
    }
    json = {"breakdown": {"column": column, "groups": found}}
    return Part(json, [section(f"By {grid.title}", blocks) | {"id": "breakdown"}] if blocks else [])
