"""What the planner needs to know about a study, and how its interval has narrowed so far."""

from typing import Any

import numpy as np

from analysis.arrays import Ints
from reports.study.estimates import Sources
from reports.study.measures import Measure
from reports.study.results import Results

STEPS = 12
FEWEST_PAIRS = 30
"""A correlation from fewer judged items is too rough to plan by."""


def precision(results: Results) -> dict[str, Any]:
    data = results.data
    found: dict[str, Any] = {
        "questions": len(np.unique(data.clusters)),
        "figure": None,
        "rate": 0.5,
        "explained": 0.0,
        "seconds_per_vote": _seconds(results),
        "split_share": None,
        "narrowing": [],
        "earlier_judge": results.randomness.run != results.run,
    }
    planned = data.judged & (data.targets == 3)
    if data.study.third_vote_on_split and planned.any():
        found["split_share"] = float((data.total(None)[planned] > 2).mean())
    measure = next((m for m in results.measures.values() if m.percent), None)
    if measure is None or not results.bots:
        return found
    leading = [figures[measure.name] for figures in results.figures.values()]
    rates = [_least_precise(sources) for sources in leading]
    return found | {
        "figure": measure.title,
        "rate": min(rates, key=lambda rate: abs(rate - 0.5)),
        "explained": min(
            _explained(measure, rows[data.sampled[rows] | ~data.imported[rows]])
            for rows in results.bots.values()
        ),
        "narrowing": _narrowing(results, measure),
    }


def _least_precise(sources: Sources) -> float:
    """The rate within its interval that needs the most labels."""
    figure = sources[sources.best]
    if figure.low is None or figure.high is None or figure.source == "model" or sources.skewed:
        return 0.5
    return min(max(0.5, figure.low), figure.high)


def _explained(measure: Measure, rows: Ints) -> float:
    both = measure.chances.known(measure.people.known(measure.over(rows)))
    people, model = measure.people.values[both], measure.chances.values[both]
    if len(both) < FEWEST_PAIRS or not (people.std() and model.std()):
        return 0.0
    return float(np.corrcoef(people, model)[0, 1] ** 2)


def _seconds(results: Results) -> float | None:
    """The mean over the latest timed votes, the pilot's too, with breaks cut short."""
    timed = results.data.study.votes.filter(seconds__gt=0).order_by("-updated_at")
    seconds = np.array(timed.values_list("seconds", flat=True)[:5000], dtype=float)
    return float(np.minimum(seconds, np.quantile(seconds, 0.95)).mean()) if len(seconds) else None


def _narrowing(results: Results, measure: Measure) -> list[dict[str, Any]]:
    """The widest half-interval of any bot, as it stood when so many items were judged."""
    data = results.data
    last_vote = np.zeros(len(data.ids), dtype=np.intp)
    np.maximum.at(last_vote, data.vote_rows, np.arange(len(data.vote_rows)))
    # Imported votes came all at once, so they are taken in the queue's order.
    order = np.lexsort((data.orders[0], np.where(data.imported, -1, last_vote)))
    order = order[data.judged[order]]
    points = []
    for count in np.unique(np.linspace(0, len(order), STEPS + 1).astype(int))[1:].tolist():
        then = np.isin(data.rows, order[:count])
        found = [results.estimate(measure, results.bots[bot], then) for bot in results.drawn_bots]
        point: dict[str, Any] = {"items": count}
        for source in ("people", "corrected"):
            ends = [(one[source].low, one[source].high) for one in found]
            halves = [
                (high - low) / 2 for low, high in ends if low is not None and high is not None
            ]
            point[source] = max(halves) if len(halves) == len(ends) else None
        points.append(point)
    return points
