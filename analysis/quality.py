"""Which annotators stand out from their crowd, and why.

Every test compares someone with the crowd's median, so a hard task flags nobody. A flag needs a
gap that is both large and unlikely by chance; it asks a person to look, and excludes no one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, median

_AGREES = "Agrees with others"

CHANCE = 0.005
MIN_VOTES = 8
GAP = 0.15
"""How far under the typical rate someone must be, as a share of all cases."""
FAST = 0.25
"""Of the typical time."""


@dataclass(frozen=True)
class Conduct:
    """One annotator's record."""

    votes: int
    seconds: float | None
    """The median for an item."""
    top_answer: str
    top_share: float
    """Of their votes, the share that give their commonest answer."""
    others_top_share: float | None
    """How often others give that answer on the same items."""
    compared: int
    """Their votes on items that someone else has voted on."""
    agreement: float | None
    """The mean over those votes of the share of others' answers that match."""
    agreement_spread: float | None
    """The standard deviation of that share."""
    checks: int
    checks_passed: int
    evenness: float = 1.0
    """What the compared votes are worth, as a share of their number, given their weights."""


def flags(crowd: Sequence[Conduct]) -> list[list[str]]:
    """For each annotator, a sentence for each way in which they stand out."""
    regulars = [one for one in crowd if one.votes >= MIN_VOTES]
    seconds = _typical([one.seconds for one in regulars])
    compared = [one for one in crowd if one.compared >= MIN_VOTES]
    agreement = _typical([one.agreement for one in compared])
    spread = _typical([one.agreement_spread for one in compared]) or 0
    passing = _typical([one.checks_passed / one.checks for one in crowd if one.checks >= 2])
    # The checks have known answers, so they can judge even a crowd of one.
    passing = 0.85 if passing is None else min(passing, 0.9)
    return [
        [
            reason
            for reason in (
                _failing(one, passing),
                _disagreeing(one, agreement, spread),
                _constant(one),
                _fast(one, seconds),
            )
            if reason
        ]
        for one in crowd
    ]


def suspects(crowd: Mapping[int, Conduct]) -> set[int]:
    """The flagged. Of those who only disagree, the worse half: the rest may be their victims."""
    found = {key: why for key, why in zip(crowd, flags(list(crowd.values())), strict=True) if why}
    unsure = [key for key, why in found.items() if len(why) == 1 and why[0].startswith(_AGREES)]
    unsure.sort(key=lambda key: crowd[key].agreement or 0)
    return set(found) - set(unsure[(len(unsure) + 1) // 2 :])


def _typical(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if len(known) >= 3 else None


def _far_under(rate: float, n: int, typical: float) -> bool:
    """Whether a rate over n cases is well under the typical one, by a one-sided binomial test."""
    from scipy.special import bdtr

    return rate < typical - GAP and bdtr(round(rate * n), n, min(typical, 0.95)) < CHANCE


def _failing(one: Conduct, typical: float) -> str:
    if one.checks and _far_under(one.checks_passed / one.checks, one.checks, typical):
        return f"Passed {one.checks_passed} of {one.checks} hidden checks."
    return ""


def _disagreeing(one: Conduct, typical: float | None, spread: float) -> str:
    if one.agreement is None or typical is None or one.compared < MIN_VOTES:
        return ""
    # Where nearly everyone is unanimous the spread is 0, and one slip would count as proof.
    by_chance = (
        -NormalDist().inv_cdf(CHANCE) * max(spread, 0.25) / (one.compared * one.evenness) ** 0.5
    )
    if typical - one.agreement > max(GAP, by_chance):
        return f"{_AGREES} {one.agreement:.0%} of the time; {typical:.0%} is typical."
    return ""


def _constant(one: Conduct) -> str:
    others = one.others_top_share
    if others is None or one.top_share < 0.85 or one.compared < MIN_VOTES:
        return ""
    if _far_under(1 - one.top_share, one.compared, 1 - others):
        return (
            f"Answers “{one.top_answer}” {one.top_share:.0%} of the time; "
            f"on the same items others do so {others:.0%} of the time."
        )
    return ""


def _fast(one: Conduct, typical: float | None) -> str:
    if one.seconds is None or typical is None or one.votes < MIN_VOTES:
        return ""
    if one.seconds < FAST * typical:
        return f"Takes {one.seconds:.1f} s for an item; {typical:.1f} s is typical."
    return ""
