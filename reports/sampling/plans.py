"""Plans the size of the sample, and what it costs."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from analysis.errors import InputError
from analysis.planning import POWER, Assumptions, detectable, plan, plan_difference
from annotation.models import Item, Study
from reports.models import Report

USUAL_MARGIN, USUAL_HOURLY_PAY, USUAL_SPLIT_SHARE = 0.03, 12.0, 0.4
FEWEST_TIMED = 10
"""With fewer timed votes, the pace is guessed from the items' length."""

LIMITS = {
    "margin": (0.001, 0.5, "Half the width of the interval wanted. By default 0.03."),
    "difference": (0.001, 1, "Plan to show so large a difference between two bots instead."),
    "power": (0.5, 0.99, "The chance of showing it, if it is real. By default 0.8."),
    "hourly_pay": (0, 1e7, "By default, from the study's settings."),
    "seconds_per_vote": (0.1, 86_400, "By default, from timed votes or the items' length."),
    "fee": (0, 10, "The platform's, as a share of pay."),
    "rate": (0, 1, "The rate expected."),
    "explained": (0, 1, "The share of the variance that the model explains."),
    "disagreement": (0.001, 1, "The share of questions on which two bots differ."),
}
"""What a plan can be told: the least and the most of each, and what it means."""


def is_timed(known: Mapping[str, Any]) -> bool:
    return bool(known["timed_votes"] >= FEWEST_TIMED)


def usual_assumptions(study: Study, known: Mapping[str, Any]) -> dict[str, float]:
    """What the study's settings and a report's `precision` suggest, under the planner's names."""
    seconds = known["seconds_per_vote" if is_timed(known) else "seconds_by_length"]
    hourly = float(study.pay_per_vote) * 3600 / seconds or float(study.hourly_rate)
    return {
        "rate": known["rate"],
        "explained": known["explained"],
        "disagreement": known["disagreement"] or Assumptions.disagreement,
        "seconds_per_vote": seconds,
        "hourly_pay": hourly or USUAL_HOURLY_PAY,
        "fee": 0.0,
    }


def assumptions_of(
    study: Study, known: Mapping[str, Any], items: int, **given: float
) -> Assumptions:
    votes = float(study.votes_per_item)
    if study.third_vote_on_split:
        votes = 2 + (USUAL_SPLIT_SHARE if known["split_share"] is None else known["split_share"])
    if study.items.filter(kind=Item.Kind.CHECK).exists():
        votes /= 1 - study.check_share
    return Assumptions(
        known["questions"],
        items / known["questions"],
        votes_per_item=votes,
        **(usual_assumptions(study, known) | given),
    )


def plan_study(
    study: Study, report: Report, margin: float | None = None, **given: float | None
) -> dict[str, Any]:
    """The plan for ± `margin`, or to show a `difference`, with the assumptions that it rests on."""
    known, items = report.figures["precision"], report.figures["counts"]["items"]
    told = {name: one for name, one in (given | {"margin": margin}).items() if one is not None}
    for name, value in told.items():
        least, most, _ = LIMITS[name]
        if not least <= value <= most:
            hint = ", such as 0.03 for 3 points" * (name in ("margin", "difference"))
            words = name.replace("_", " ")
            raise InputError(f"The {words} must be from {least:,g} to {most:,.10g}{hint}.")
    if not items:
        raise InputError("There are no items to plan for. Import some, or have a bot answer.")
    wanted, power = told.pop("margin", USUAL_MARGIN), told.pop("power", POWER)
    difference, several = told.pop("difference", None), len(known["contenders"]) > 1
    if difference and not several:
        raise InputError("A difference needs two bots, and this study has only one.")
    assumed = assumptions_of(study, known, items, **told)
    found = plan_difference(difference, assumed, power) if difference else plan(wanted, assumed)
    return asdict(found) | {
        "wanted": wanted,
        "difference": difference,
        "power": power,
        "detectable": detectable(found.questions, assumed, power) if several else None,
        "timed": is_timed(known),
        "currency": study.currency,
        "assumptions": asdict(assumed),
    }
