"""The kinds of chart that reports are made of. All text given to them is plain text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.estimate import Estimate
from analysis.figures.theme import (
    GREY,
    SHADES,
    Figure,
    colour,
    figure,
    named_axis,
    plain,
    shortened,
)

MOST_TICKS = 6


@dataclass(frozen=True)
class Line:
    """A reference line, such as the diagonal of a reliability diagram, is grey and dashed."""

    name: str
    x: Sequence[float]
    y: Sequence[Estimate | float]
    reference: bool = False


def _value(point: Estimate | float) -> float | None:
    return point.value if isinstance(point, Estimate) else point


def _text(point: Estimate | float, percent: bool) -> str:
    if not isinstance(point, Estimate):
        return f"{point:.1%}" if percent else f"{point:,.6g}"
    return point.text(percent) + (f", n = {point.n:,}" if point.n else "")


def _errors(points: Sequence[Estimate | float]) -> dict[str, Any]:
    spans = [
        (p.value - p.low, p.high - p.value)
        if isinstance(p, Estimate)
        and p.value is not None
        and p.low is not None
        and p.high is not None
        else (0.0, 0.0)
        for p in points
    ]
    return {
        "type": "data",
        "symmetric": False,
        "arrayminus": [below for below, _ in spans],
        "array": [above for _, above in spans],
        "visible": any(isinstance(point, Estimate) for point in points),
        "thickness": 1.2,
        "width": 3,
    }


def _value_axis(title: str, percent: bool) -> dict[str, Any]:
    return {"title": {"text": plain(title)}} | ({"tickformat": ".1~%"} if percent else {})


def bars(
    title: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[Estimate | float]],
    *,
    links: Mapping[str, Sequence[str]] | None = None,
    percent: bool = True,
    axis: str = "",
) -> Figure:
    """Horizontal bars: a row for each label, a colour for each series, whiskers for estimates."""
    names, hovered = shortened(list(series), 40), shortened(labels, 60)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": names[number],
            "y": list(range(len(labels))),
            "x": [_value(point) for point in points],
            "error_x": _errors(points),
            "marker": {"color": colour(number)},
            "hoverinfo": "text",
            "hovertext": [
                f"{label}<br>{names[number]}: {plain(_text(point, percent))}"
                for label, point in zip(hovered, points, strict=True)
            ],
            "meta": {"links": list((links or {}).get(name, ()))},
        }
        for number, (name, points) in enumerate(series.items())
    ]
    return figure(
        traces,
        title=title,
        x=_value_axis(axis, percent),
        y=named_axis(labels) | {"range": [len(labels) - 0.5, -0.5]},
        height=(70 if len(series) > 1 or axis else 45) + len(labels) * (16 + 16 * len(series)),
        bargap=0.3,
    )


def heatmap(
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    values: Sequence[Sequence[float | None]],
    *,
    texts: Sequence[Sequence[str]] | None = None,
    links: Sequence[Sequence[str]] | None = None,
    x: str = "",
    y: str = "",
) -> Figure:
    """A shaded table. Each cell shows its text, or else its value; None is an empty cell."""
    shown = texts or [[_text(value, False) if value else "" for value in row] for row in values]
    numbers = [value for row in values for value in row if value is not None]
    trace = {
        "type": "heatmap",
        "z": [list(row) for row in values],
        "text": [[plain(text) for text in row] for row in shown],
        "texttemplate": "%{text}",
        "hoverinfo": "text",
        "hoverongaps": False,
        "hovertext": [
            [
                plain(f"{name}, {column}: {text or 0}")
                for column, text in zip(columns, row, strict=True)
            ]
            for name, row in zip(rows, shown, strict=True)
        ],
        "zmin": min([0, *numbers]),
        "zmax": max([0, *numbers]) or 1,
        "colorscale": SHADES,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "meta": {"links": [list(row) for row in links or ()]},
    }
    return figure(
        [trace],
        title=title,
        x=named_axis(columns, 22) | {"title": {"text": plain(x)}},
        y=named_axis(rows) | {"title": {"text": plain(y)}, "range": [len(rows) - 0.5, -0.5]},
        height=90 + len(rows) * (48 if len(rows) < 8 else 28),
    )


def lines(
    title: str,
    series: Sequence[Line],
    *,
    x: str,
    y: str,
    percent_x: bool = False,
    percent_y: bool = True,
) -> Figure:
    """Lines through points, with whiskers where the points are estimates."""
    traces, series = [], sorted(series, key=lambda line: line.reference)
    names = shortened([line.name for line in series], 40)
    for number, line in enumerate(series):
        shade = GREY if line.reference else colour(number)
        traces.append(
            {
                "type": "scatter",
                "mode": "lines" if line.reference else "lines+markers",
                "name": names[number],
                "x": list(line.x),
                "y": [_value(point) for point in line.y],
                "error_y": _errors(line.y) | {"color": shade},
                "line": {"color": shade, "width": 2, "dash": "dash" if line.reference else "solid"},
                "hoverinfo": "skip" if line.reference else "text",
                "hovertext": [
                    plain(f"{line.name} at {_text(at, percent_x)}: {_text(point, percent_y)}")
                    for at, point in zip(line.x, line.y, strict=True)
                ],
            }
        )
    return figure(traces, title=title, x=_value_axis(x, percent_x), y=_value_axis(y, percent_y))


def timeline(
    title: str,
    periods: Mapping[str, int],
    series: Mapping[str, Sequence[Estimate]],
    *,
    links: Mapping[str, Sequence[str]] | None = None,
    percent: bool = True,
    zero: bool = False,
) -> Figure:
    """An estimate for each period, which has a name and a place in time. `zero` draws that line.

    The series stand a little apart, so that their whiskers do not hide each other.
    """
    names, places = list(periods), list(periods.values())
    drawn = [
        Line(name, [at + 0.3 * ((number + 0.5) / len(series) - 0.5) for at in places], points)
        for number, (name, points) in enumerate(series.items())
    ]
    level = [Line("No difference", [places[0] - 0.5, places[-1] + 0.5], [0, 0], reference=True)]
    found = lines(title, drawn + level * zero, x="", y="", percent_y=percent)
    for trace, (name, points) in zip(found["data"], series.items(), strict=False):
        trace["meta"] = {"links": list((links or {}).get(name, ()))}
        trace["hovertext"] = [
            plain(f"{period}, {name}: {_text(point, percent)}")
            for period, point in zip(names, points, strict=True)
        ]
    ticks = [0]
    for at, place in enumerate(places):
        if place - places[ticks[-1]] >= (places[-1] - places[0]) / MOST_TICKS:
            ticks.append(at)
    found["layout"]["xaxis"] |= named_axis([names[at] for at in ticks]) | {
        "tickvals": [places[at] for at in ticks],
        "range": [places[0] - 0.5, places[-1] + 0.5],
    }
    return found
