"""What it costs to settle a comparison, and the draw that does it."""

from typing import Any

from django.contrib.auth.models import User

from analysis.errors import InputError
from analysis.planning import priced
from annotation.models import Sample, Study
from reports.models import Report
from reports.sampling import draw_sample
from reports.sampling.plans import assumptions_of


def price_of(study: Study, precision: dict[str, Any], items: int, questions: int) -> dict[str, Any]:
    """On the Plan page's usual assumptions. `precision` is that part of a report."""
    found = priced(questions, assumptions_of(study, precision, items))
    work = {name: getattr(found, name) for name in ("items", "votes", "hours", "cost")}
    return work | {"currency": study.currency}


def draw_more(study: Study, report: Report, user: User | None = None) -> Sample:
    """Enlarges the sample by what the report's decision asks for."""
    more = report.figures["decision"]["more"]
    if not more or not more["to_draw"]:
        raise InputError("Nothing was drawn: this comparison needs no more of these questions.")
    return draw_sample(study, more["sample"], user, batches=more.get("batches", ()))
