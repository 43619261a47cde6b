"""What an interval for a difference says, alone and among many."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from analysis.estimate import Estimate

LEVEL = 0.05

Verdict = Literal["better", "worse", "same", "higher", "lower", "undecided"]


def direction(change: Estimate, better: int) -> Verdict:
    """Which way a change points. `better` is 1 if more is good, -1 if less is, 0 if unknown."""
    up = (change.value or 0) > 0
    if not better:
        return "higher" if up else "lower"
    return "better" if up == (better > 0) else "worse"


def verdict(change: Estimate, margin: float, better: int) -> Verdict:
    """A difference that surely lies within the margin does not matter, even if it is not 0."""
    if change.low is None or change.high is None:
        return "undecided"
    if -margin < change.low and change.high < margin:
        return "same"
    return direction(change, better) if change.low > 0 or change.high < 0 else "undecided"


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's (1979) adjusted p-values. None stands for a test that could not be made.

    Of those below 0.05, the chance that any is a false alarm is at most 5%, however the tests
    depend on each other.
    """
    made = sorted((p, at) for at, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, at) in enumerate(made):
        adjusted[at] = highest = min(max(highest, p * (len(made) - rank)), 1.0)
    return adjusted


def unpaired(later: Estimate, earlier: Estimate, *, correlation: float = 0) -> Estimate:
    """One estimate less another, from their intervals alone. By default they are independent.

    This is Newcombe's (1998) square-and-add method, which keeps each interval's lopsidedness.
    """
    if later.value is None or later.low is None or later.high is None:
        return later
    if earlier.value is None or earlier.low is None or earlier.high is None:
        return earlier
    value = later.value - earlier.value
    down, up = (
        math.sqrt(max(one * one + other * other - 2 * correlation * one * other, 0))
        for one, other in (
            (later.value - later.low, earlier.high - earlier.value),
            (later.high - later.value, earlier.value - earlier.low),
        )
    )
    return replace(later, value=value, low=value - down, high=value + up, n=later.n + earlier.n)
