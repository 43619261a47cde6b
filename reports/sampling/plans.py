"""Plans the size of the sample, and what it costs."""

from dataclasses import asdict
from typing import Any

from analysis.errors import InputError
from analysis.planning import Assumptions, plan
from annotation.models import Item, Study
from reports.models import Report

USUAL_SECONDS, USUAL_HOURLY_PAY, USUAL_SPLIT_SHARE = 15.0, 12.0, 0.4


def usual_assumptions(study: Study, report: Report) -> dict[str, float]:
    """What the study's settings and its votes so far suggest, under the planner's names."""
    known = report.figures["precision"]
    seconds = known["seconds_per_vote"] or USUAL_SECONDS
    hourly = float(study.pay_per_vote) * 3600 / seconds or float(study.hourly_rate)
    return {
        "rate": known["rate"],
        "explained": known["explained"],
        "seconds_per_vote": seconds,
        "hourly_pay": hourly or USUAL_HOURLY_PAY,
        "fee": 0.0,
    }


def plan_study(study: Study, report: Report, margin: float, **given: float) -> dict[str, Any]:
    """The plan for an interval of ± `margin`, with the assumptions that it rests on."""
    known, items = report.figures["precision"], report.figures["counts"]["items"]
    if not 0.001 <= margin <= 0.5:
        raise InputError("The margin must be from 0.001 to 0.5, such as 0.03 for ±3 points.")
    if not items:
        raise InputError("There are no items to plan for. Import some, or have a bot answer.")
    votes = float(study.votes_per_item)
    if study.third_vote_on_split:
        votes = 2 + (USUAL_SPLIT_SHARE if known["split_share"] is None else known["split_share"])
    if study.items.filter(kind=Item.Kind.CHECK).exists():
        votes /= 1 - study.check_share
    assumed = Assumptions(
        known["questions"],
        items / known["questions"],
        votes_per_item=votes,
        **(usual_assumptions(study, report) | given),
    )
    return asdict(plan(margin, assumed)) | {
        "wanted": margin,
        "currency": study.currency,
        "assumptions": asdict(assumed),
    }
