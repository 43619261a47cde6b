"""What it costs to settle a comparison, and the draw that does it."""

from typing import Any

from django.contrib.auth.models import User

from analysis.errors import InputError
from analysis.planning import Assumptions, priced
from annotation.files.rows import to_json
from annotation.models import Sample, Study
from reports.models import Report
from reports.sampling import draw_sample, plan_study


def price_of(study: Study, precision: dict[str, Any], items: int, questions: int) -> dict[str, Any]:
    """On the Plan page's usual assumptions. `precision` is that part of a report."""
    known = to_json({"precision": precision, "counts": {"items": items}}).decode()
    assumed = plan_study(study, Report(figures_json=known), 0.5)["assumptions"]
    found = priced(questions, Assumptions(**assumed))
    work = {name: getattr(found, name) for name in ("items", "votes", "hours", "cost")}
    return work | {"currency": study.currency}


def draw_more(study: Study, report: Report, user: User | None = None) -> Sample:
    """Enlarges the sample by what the report's decision asks for."""
    more = report.figures["decision"]["more"]
    if not more or not more["to_draw"]:
        raise InputError("Nothing was drawn: this comparison needs no more of these questions.")
    return draw_sample(study, more["sample"], user)
