from xml.etree import ElementTree

import plotly.graph_objects as go
import pytest

from analysis.estimate import Estimate
from analysis.figures.charts import Line, bars, heatmap, lines
from analysis.figures.svg import to_svg

CODE = "<b>%{x}&amp;"
HALF, NONE = Estimate.of(0.5, 0.4, 0.6, 99, "people"), Estimate.undefined("No votes.")
FIGURES = [
    bars(CODE, [CODE, "007"], {CODE: [HALF, NONE], "b": [0.25, -0.1]}),
    heatmap(CODE, [CODE], ["a", "b"], [[3, None]]),
    lines(CODE, [Line(CODE, [1, 2], [HALF, NONE]), Line("r", [0, 2], [0, 1], True)], x="x", y="y"),
]


@pytest.mark.parametrize("figure", FIGURES)
def test_a_chart_is_valid_plotly_and_its_text_stays_text(figure):
    checked = go.Figure(figure)
    assert "<b>" not in str(checked.data) + str(checked.layout.yaxis)
    drawing = ElementTree.fromstring(to_svg(figure))
    assert CODE in [node.text for node in drawing.iterfind("{*}text")]


def test_a_bars_length_follows_its_value():
    drawing = ElementTree.fromstring(to_svg(bars("t", ["a", "b"], {"s": [HALF, 0.25]})))
    long, short = (float(box.get("width")) for box in drawing.iterfind("{*}rect"))
    assert long == pytest.approx(2 * short, abs=0.2)
