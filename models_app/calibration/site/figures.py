"""A run's charts, from its stored results."""

from collections.abc import Mapping
from typing import Any

from analysis.estimate import Estimate
from analysis.figures.charts import Line, bars, lines
from analysis.figures.theme import BLUE, Figure, figure

METHODS = {
    "calibrator": "Sayso’s calibrator",
    "paper": "The paper’s network",
    "sequence_probability": "Sequence probability",
    "base_rate": "Base rate",
}
RATES = {
    "accuracy_when_confident": "Accuracy when confident",
    "confident_share": "Share confident",
    "confidently_wrong": "Confidently wrong",
    "accuracy": "Accuracy",
}

Results = Mapping[str, Any]


def reliability(results: Results) -> Figure:
    """The diagram, over bars that count the answers in each bin."""
    bins = results["curves"]["reliability"]["calibrator"]
    observed = [Estimate.from_json(one["observed"]) for one in bins]
    series = [
        Line(METHODS["calibrator"], [one["predicted"] for one in bins], observed),
        Line("Perfect", [0, 1], [0.0, 1.0], reference=True),
    ]
    diagram = lines("", series, x="Predicted chance", y="Correct", percent_x=True)
    counts = {
        "type": "bar",
        "x": [(one["low"] + one["high"]) / 2 for one in bins],
        "y": [one.n for one in observed],
        "width": 0.045,
        "yaxis": "y2",
        "marker": {"color": BLUE, "opacity": 0.45},
        "hovertemplate": "%{y:,} answers<extra></extra>",
    }
    layout = diagram["layout"]
    return figure(
        [*diagram["data"], counts | {"showlegend": False}],
        title="Reliability, with the count of answers in each bin",
        x=layout["xaxis"] | {"anchor": "y2"},
        y=layout["yaxis"] | {"domain": [0.28, 1]},
        height=400,
        yaxis2=layout["yaxis"]
        | {"domain": [0, 0.2], "title": {"text": "Answers"}, "tickformat": ",d", "nticks": 3},
    )


def coverage(results: Results) -> Figure:
    curves = results["curves"]["coverage"]
    series = [
        Line(
            title,
            [point["share"] for point in curves[name]],
            [Estimate.from_json(point["accuracy"]) for point in curves[name]],
        )
        for name, title in METHODS.items()
        if name in curves
    ]
    drawn = lines(
        "Accuracy against coverage",
        series,
        x="Share answered, surest first",
        y="Correct",
        percent_x=True,
    )
    drawn["layout"]["height"] = 400
    return drawn


def before_and_after(results: Results) -> Figure:
    series = {
        side.capitalize(): [Estimate.from_json(results[side][name]) for name in RATES]
        for side in ("before", "after")
    }
    return bars("Before and after", list(RATES.values()), series)


def losses(results: Results) -> list[Figure]:
    curves = results["curves"]["loss"]

    def counted(name: str, values: list[float], start: int = 0) -> Line:
        return Line(name, list(range(start + 1, start + len(values) + 1)), values)

    def chart(title: str, series: list[Line], x: str) -> Figure:
        return lines(title, series, x=x, y="Log loss", percent_y=False)

    path = curves["calibrator"]
    line = Line("Cross-validated", path["strength"], path["validation"])
    drawn = [chart(METHODS["calibrator"], [line], "C, the inverse of the penalty")]
    drawn[0]["layout"]["xaxis"] |= {"type": "log", "dtick": 1}
    if "paper" in curves:
        parts = [
            counted(part.title(), curves["paper"][part]) for part in ("training", "validation")
        ]
        drawn.append(chart(METHODS["paper"], parts, "Epoch"))
    if "stage_1" in curves:
        first, second = (curves[stage]["training"] for stage in ("stage_1", "stage_2"))
        stages = [counted("Stage 1: tone", first), counted("Stage 2: content", second, len(first))]
        drawn.append(chart("The adapter", stages, "Step"))
        for trace in drawn[-1]["data"]:
            trace["mode"] = "lines"
    return drawn
