"""A map of groups of points, each inside its error ellipse."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.figures.theme import Figure, colour, figure, plain

SIGMAS = 3


class Point(TypedDict):
    x: float
    y: float
    text: str
    hollow: bool


def ellipse(points: ArrayLike, sigmas: float = SIGMAS) -> NDArray[np.float64]:
    """The outline at that Mahalanobis distance. At 3 it holds 98.9% of a Gaussian in the plane."""
    xy = np.asarray(points, dtype=float)
    variances, axes = np.linalg.eigh(np.cov(xy.T) if len(xy) > 1 else np.zeros((2, 2)))
    angles = np.linspace(0, 2 * np.pi, 61)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(xy.mean(axis=0) + sigmas * (circle * np.sqrt(variances.clip(0))) @ axes.T)


def ellipse_map(title: str, groups: Mapping[str, Sequence[Point]]) -> Figure:
    traces: list[dict[str, Any]] = []
    for number, (name, points) in enumerate(groups.items()):
        outline = ellipse([(point["x"], point["y"]) for point in points]).round(4)
        shared = {"type": "scatter", "legendgroup": str(number)}
        ring = {
            "mode": "lines",
            "x": outline[:, 0].tolist(),
            "y": outline[:, 1].tolist(),
            "line": {"color": colour(number), "width": 1.2},
            "hoverinfo": "skip",
            "showlegend": False,
        }
        dots = {
            "mode": "markers",
            "name": plain(name, 36),
            "x": [point["x"] for point in points],
            "y": [point["y"] for point in points],
            "marker": {
                "color": colour(number),
                "size": 8,
                "symbol": ["diamond-open" if point["hollow"] else "circle" for point in points],
            },
            "hoverinfo": "text",
            "hovertext": [plain(point["text"], 80) for point in points],
        }
        traces += [shared | ring, shared | dots]
    bare = {"showticklabels": False, "showgrid": False}
    return figure(traces, title=title, x=bare, y=bare, height=480)
