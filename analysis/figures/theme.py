"""The look that all figures share.

A figure is a dictionary in Plotly's schema, which `plotly.graph_objects.Figure` accepts as it is.
Text and grid colours are set in the page, from the stylesheet, so they follow light and dark.
WebGL traces (`scattergl`) are not allowed by the site's content policy.
"""

import html
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

Figure = dict[str, Any]

BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, YELLOW, GREY = "#56B4E9", "#CC79A7", "#F0E442", "#8A8F98"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, YELLOW, GREY)
"""Okabe and Ito's colour-blind-safe colours, with grey for their black."""

SHADES = [[0, "rgba(86,180,233,0.06)"], [1, "rgba(40,145,210,0.8)"]]
"""A heat map's scale. It is translucent, so the page's text colour reads on it in both themes."""


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def plain(text: object, limit: int = 200) -> str:
    """Users' text for a label or a hover. Plotly reads tags and `%{}` in any text it draws."""
    words = " ".join(str(text).split())
    if len(words) > limit:
        words = words[: limit - 1] + "…"
    return html.escape(words, quote=False).replace("%{", "&#37;{")


def shortened(labels: Sequence[object], limit: int) -> list[str]:
    """Each label as `plain` gives it, but cut so that labels which differ still do."""
    words = [" ".join(str(label).split()) for label in labels]
    alike = defaultdict(set)
    for text in words:
        alike[plain(text, limit)].add(text)
    short = {text: cut for cut, texts in alike.items() for text in texts}
    for texts in (sorted(texts) for texts in alike.values() if len(texts) > 1):
        head, letters = limit // 3, enumerate(zip_longest(texts[0], texts[-1]))
        shared, room = next(at for at, (a, b) in letters if a != b), limit - head - 1
        # The end of the label if that holds the difference, or else from just before it.
        start = max(min(shared - 3, max(map(len, texts)) - room), head)
        cuts = [plain(f"{text[:head]}…{text[start:]}", limit) for text in texts]
        for number, (text, cut) in enumerate(zip(texts, cuts, strict=True), 1):
            short[text] = cut if cuts.count(cut) == 1 else f"{cut} ({number})"
    return [short[text] for text in words]


def named_axis(labels: Sequence[object], limit: int = 28) -> dict[str, Any]:
    """Labels at 0, 1, 2... As values, `007` would be a number and equal labels would merge."""
    return {
        "tickmode": "array",
        "tickvals": list(range(len(labels))),
        "ticktext": shortened(labels, limit),
        "showgrid": False,
    }


def figure(
    traces: Sequence[Mapping[str, Any]],
    *,
    title: str,
    x: Mapping[str, Any] | None = None,
    y: Mapping[str, Any] | None = None,
    height: int = 340,
    **layout: Any,
) -> Figure:
    """Plotly traces, holding lists and not arrays, as a themed figure.

    The title is plain text, shown as the caption. `x` and `y` are Plotly axes. A trace with
    `"meta": {"links": [...]}`, one address for each point or cell, can be clicked.
    """
    axis: dict[str, Any] = {"automargin": True, "zeroline": False, "fixedrange": True, "ticks": ""}
    axis |= {"ticklabelstandoff": 6}
    return {
        "data": list(traces),
        "layout": {
            "meta": {"title": title},
            "height": height,
            "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
            "colorway": list(PALETTE),
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "hovermode": "closest",
            "showlegend": sum("name" in trace for trace in traces) > 1,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "xaxis": axis | dict(x or {}),
            "yaxis": axis | dict(y or {}),
            **layout,
        },
    }
