"""Draws the charts of `analysis.figures.charts` as SVG.

Plotly exports images only through a browser, which a server lacks. This reads the same figures:
horizontal bars, heat maps and lines. Text and grid take `currentColor`.
"""

import html
import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from analysis.figures.theme import Figure, colour

WIDTH = 680
LETTER = 6.8
"""The width allowed for a letter, as no font can be measured here."""

Scale = Callable[[float], float]
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _safe(text: str) -> str:
    return html.escape(_NOT_XML.sub("", text))


def _text(x: float, y: float, words: str, anchor: str = "middle", turn: int = 0) -> str:
    """`words` is escaped for Plotly, as in any figure."""
    turned = f' transform="rotate({turn} {x:.1f} {y:.1f})"' if turn else ""
    place = f'x="{x:.1f}" y="{y:.1f}" dy="0.35em" text-anchor="{anchor}"{turned}'
    return f"<text {place}>{_safe(html.unescape(words))}</text>"


def _path(
    points: Sequence[tuple[float, float]], stroke: str = "currentColor", more: str = ""
) -> str:
    way = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{way}" fill="none" stroke="{_safe(stroke)}" {more}/>'


def _box(x: float, y: float, width: float, height: float, fill: str, opacity: float = 1) -> str:
    size = f'x="{x:.1f}" y="{y:.1f}" width="{max(width, 0):.1f}" height="{max(height, 0):.1f}"'
    return f'<rect {size} fill="{_safe(fill)}" fill-opacity="{opacity:.2f}"/>'


def _points(trace: dict[str, Any], axis: str) -> list[tuple[float, float, float] | None]:
    """Each point's (low, value, high) along one axis."""
    errors = trace.get(f"error_{axis}", {})
    none = [0] * len(trace[axis])
    spans = zip(trace[axis], errors.get("arrayminus", none), errors.get("array", none), strict=True)
    return [None if v is None else (v - below, v, v + above) for v, below, above in spans]


def _ticks(figure: Figure, axis: str) -> tuple[list[tuple[float, str]], float, float]:
    """The labelled places on an axis, and its two ends."""
    settings = figure["layout"][f"{axis}axis"]
    if "ticktext" in settings:
        ends = (-0.5, len(settings["ticktext"]) - 0.5)
        start, end = settings.get("range") or (ends if axis == "x" else ends[::-1])
        return list(zip(settings["tickvals"], settings["ticktext"], strict=True)), start, end
    values = [v for t in figure["data"] for point in _points(t, axis) for v in point or ()]
    low, high = min([0, *values]), max([0, *values])
    rough = (high - low or 1) / 6
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    first = math.floor(low / step + 1e-9)
    places = [step * k for k in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]
    percent = "%" in settings.get("tickformat", "")
    labels = [f"{at * 100:g}%" if percent else f"{at:,g}" for at in places]
    return list(zip(places, labels, strict=True)), places[0], places[-1]


def _colour_of(trace: dict[str, Any], number: int) -> str:
    return str(trace.get("marker", trace.get("line", {})).get("color", colour(number)))


def _bars(traces: list[dict[str, Any]], x: Scale, y: Scale) -> Iterator[str]:
    thickness = (y(1) - y(0)) * 0.7 / len(traces)
    for number, trace in enumerate(traces):
        for row, point in zip(trace["y"], _points(trace, "x"), strict=True):
            if point:
                low, value, high = map(x, point)
                top = y(row - 0.35) + number * thickness
                fill = _colour_of(trace, number)
                yield _box(min(x(0), value), top, abs(value - x(0)), thickness, fill)
                yield _path([(low, top + thickness / 2), (high, top + thickness / 2)])


def _cells(traces: list[dict[str, Any]], x: Scale, y: Scale) -> Iterator[str]:
    least, span = traces[0]["zmin"], traces[0]["zmax"] - traces[0]["zmin"]
    for i, row in enumerate(traces[0]["z"]):
        for j, value in enumerate(row):
            if value is not None:
                shade = 0.06 + 0.74 * (value - least) / span
                corner = x(j - 0.5) + 1, y(i - 0.5) + 1
                yield _box(*corner, x(1) - x(0) - 2, y(1) - y(0) - 2, "#2891D2", shade)
                yield _text(x(j), y(i), traces[0]["text"][i][j])


def _lines(traces: list[dict[str, Any]], x: Scale, y: Scale) -> Iterator[str]:
    for number, trace in enumerate(traces):
        shade = _colour_of(trace, number)
        points = [(x(at), p) for at, p in zip(trace["x"], _points(trace, "y"), strict=True) if p]
        dashes = ' stroke-dasharray="6 4"' * (trace.get("line", {}).get("dash") == "dash")
        if "lines" in trace["mode"]:
            yield _path([(at, y(p[1])) for at, p in points], shade, f'stroke-width="2"{dashes}')
        for at, (low, value, high) in points if "markers" in trace["mode"] else ():
            yield _path([(at, y(low)), (at, y(high))], shade)
            yield f'<circle cx="{at:.1f}" cy="{y(value):.1f}" r="3" fill="{_safe(shade)}"/>'


def _legend(figure: Figure) -> tuple[list[str], float]:
    """Its parts, and the height that they take."""
    if not figure["layout"]["showlegend"]:
        return [], 12
    parts, left, top = [], 4.0, 4.0
    for number, trace in enumerate(figure["data"]):
        width = 32 + LETTER * len(html.unescape(trace["name"]))
        if left + width > WIDTH:
            left, top = 4, top + 20
        parts.append(_box(left, top, 12, 12, _colour_of(trace, number)))
        parts.append(_text(left + 17, top + 6, trace["name"], "start"))
        left += width
    return parts, top + 28


def _longest(ticks: list[tuple[float, str]]) -> float:
    return LETTER * max((len(html.unescape(label)) for _, label in ticks), default=0)


def to_svg(figure: Figure) -> str:
    layout = figure["layout"]
    kind = figure["data"][0]["type"] if figure["data"] else "scatter"
    (x_ticks, x_from, x_to), (y_ticks, y_from, y_to) = _ticks(figure, "x"), _ticks(figure, "y")
    x_title, y_title = (layout[a].get("title", {}).get("text", "") for a in ("xaxis", "yaxis"))
    parts, top = _legend(figure)
    left, right = 14 + _longest(y_ticks) + 22 * bool(y_title), WIDTH - 24
    bottom = top + layout["height"] - 50
    turned = _longest(x_ticks) * len(x_ticks) > right - left
    height = bottom + 26 + _longest(x_ticks) * turned + 20 * bool(x_title)

    def x(value: float) -> float:
        return float(left + (value - x_from) / (x_to - x_from or 1) * (right - left))

    def y(value: float) -> float:
        return float(bottom + (value - y_from) / (y_to - y_from or 1) * (top - bottom))

    faint = 'stroke-opacity="0.15"'
    for at, label in x_ticks:
        if kind != "heatmap":
            parts.append(_path([(x(at), top), (x(at), bottom)], more=faint))
        parts.append(_text(x(at), bottom + 12, label, "end" if turned else "middle", -90 * turned))
    for at, label in y_ticks:
        if kind == "scatter":
            parts.append(_path([(left, y(at)), (right, y(at))], more=faint))
        parts.append(_text(left - 8, y(at), label, "end"))
    parts.append(_text((left + right) / 2, height - 10, x_title))
    parts.append(_text(10, (top + bottom) / 2, y_title, turn=-90))
    parts += {"bar": _bars, "heatmap": _cells, "scatter": _lines}[kind](figure["data"], x, y)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:.0f}" role="img" '
        'font-family="Helvetica, Arial, sans-serif" font-size="12" fill="currentColor">'
        f"<title>{_safe(layout['meta']['title'])}</title>{''.join(parts)}</svg>"
    )
