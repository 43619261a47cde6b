"""From the precision wanted to items, votes, hours and cost."""

from bisect import bisect_left
from dataclasses import dataclass

from analysis.estimate import Z

FEWEST_QUESTIONS = 30


@dataclass(frozen=True)
class Assumptions:
    """What a plan rests on.

    `available` questions can be judged, with `items_per_question` items each (one a bot).
    `explained` is the squared correlation of the model's verdicts with people's, 0 without a
    model. `fee` is the platform's, as a share of pay.
    """

    available: int
    items_per_question: float = 1.0
    rate: float = 0.5
    explained: float = 0.0
    votes_per_item: float = 3.0
    seconds_per_vote: float = 15.0
    hourly_pay: float = 12.0
    fee: float = 0.0


@dataclass(frozen=True)
class Plan:
    """`margin` is the half-width expected, which misses the one wanted unless `reachable`."""

    questions: int
    items: int
    votes: int
    hours: float
    cost: float
    margin: float
    reachable: bool


def margin(questions: int, assumed: Assumptions) -> float:
    """The expected half-width of `analysis.correction`'s interval, imaginary labels and all."""
    spread = assumed.rate * (1 - assumed.rate)
    unexplained = (spread * (1 - assumed.explained) * questions + 2) / (questions + 4) ** 2
    return float(Z * (unexplained + spread * assumed.explained / max(assumed.available, 1)) ** 0.5)


def plan(wanted: float, assumed: Assumptions) -> Plan:
    """The smallest sample whose interval is within ± `wanted`, or else all that is available."""
    sizes = range(min(FEWEST_QUESTIONS, assumed.available), assumed.available + 1)
    enough = bisect_left(sizes, True, key=lambda size: margin(size, assumed) <= wanted)
    questions = sizes[min(enough, len(sizes) - 1)]
    items = round(questions * assumed.items_per_question)
    votes = round(items * assumed.votes_per_item)
    hours = votes * assumed.seconds_per_vote / 3600
    cost = hours * assumed.hourly_pay * (1 + assumed.fee)
    reached = margin(questions, assumed)
    return Plan(questions, items, votes, hours, cost, reached, round(reached, 3) <= wanted + 1e-9)
