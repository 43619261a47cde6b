"""The planner, the random sample, and the interval as it narrows."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.figures.charts import Line, lines
from analysis.figures.theme import Figure
from annotation.access import signed_in, study_view
from annotation.models import Role, Sample, Study
from annotation.pages.helpers import errors_to
from annotation.pages.older import check_shown
from annotation.queue.progress import study_progress
from reports import stored
from reports.models import Report
from reports.sampling import draw_sample, plan_study, usual_assumptions

PERCENTAGES = ("margin", "rate", "explained", "fee")


class PlanForm(forms.Form):
    margin = forms.FloatField(
        label="Precision wanted, in ± points",
        min_value=0.1,
        max_value=50,
        help_text="Half the width of each bot’s 95% interval.",
    )
    hourly_pay = forms.FloatField(label="Pay for an hour", min_value=0, max_value=1e7)
    seconds_per_vote = forms.FloatField(
        label="Seconds for a vote",
        min_value=0.1,
        max_value=86_400,
        help_text="A guess, until a pilot’s votes have been timed.",
    )
    fee = forms.FloatField(label="The platform’s fee, in %", min_value=0, max_value=1000)
    rate = forms.FloatField(
        label="Rate expected, in %",
        min_value=0,
        max_value=100,
        help_text="50 needs the most items.",
    )
    explained = forms.FloatField(
        label="Variance that the model explains, in %",
        min_value=0,
        max_value=100,
        help_text="Measured once people and a model have both judged 30 items.",
    )


def _form(request: HttpRequest, study: Study, report: Report, sample: Sample | None) -> PlanForm:
    planned = sample and sample.details.get("plan")
    usual = usual_assumptions(study, report) | {"margin": planned["wanted"] if planned else 0.03}
    shown = {n: f"{round(v * 100 if n in PERCENTAGES else v, 2):g}" for n, v in usual.items()}
    return PlanForm(shown | (request.POST or request.GET).dict())


def _narrowing(report: Report, sample: Sample | None) -> Figure | None:
    known = report.figures["precision"]
    people = "Simulated votes" if report.figures["simulated"] else "People"
    series = []
    for source, name in (
        ("people", people),
        ("corrected", f"Model, corrected by {people.lower()}"),
    ):
        if points := [p for p in known["narrowing"] if p[source] is not None]:
            series.append(Line(name, [p["items"] for p in points], [p[source] for p in points]))
    if not series:
        return None
    if sample and (planned := sample.details.get("plan")):
        series.append(Line("Wanted", [0, sample.size], [planned["wanted"]] * 2, reference=True))
    title = f"{known['figure']}: the interval as votes arrive, for the bot where it is widest"
    return lines(title, series, x="Items judged", y="Half the interval’s width")


def _facts(sample: Sample | None, planned: dict[str, Any] | None = None) -> dict[str, str]:
    facts = {"The sample": f"{sample.size:,} items" if sample else ""}
    return facts | ({"The plan": f"{planned['items']:,} items"} if planned else {})


def _draw(request: HttpRequest, study: Study, old: Sample | None, plan: dict[str, Any]) -> Sample:
    if old and "again" in request.POST:
        check_shown(request, _facts(old))
        return draw_sample(study, old.details["questions"], signed_in(request), old.details["plan"])
    check_shown(request, _facts(old, plan))
    return draw_sample(study, plan["questions"], signed_in(request), plan)


@study_view(Role.RESEARCHER, write=Role.OWNER)
def plan(request: HttpRequest, study: Study) -> HttpResponse:
    """A POST draws the sample that the plan asks for, or the present one `again`."""
    standing = stored.current(study, user=signed_in(request))
    report, sample = standing.report, study.samples.order_by("pk").last()
    context: dict[str, Any] = {"study": study, "standing": standing, "sample": sample}
    if report and report.figures["counts"]["items"]:
        form = _form(request, study, report, sample)
        if form.is_valid():
            given = {n: v / 100 if n in PERCENTAGES else v for n, v in form.cleaned_data.items()}
            context["plan"] = planned = plan_study(study, report, **given)
            context |= {"facts": _facts(sample, planned), "points": 100 * planned["margin"]}
            if request.method == "POST":
                with errors_to(form):
                    drawn = _draw(request, study, sample, planned)
                    messages.success(request, f"People will be asked about {drawn.size:,} items.")
                    return redirect("plan", study.slug)
        context |= {
            "form": form,
            "figure": _narrowing(report, sample),
            "progress": study_progress(study),
            "added": report.figures["counts"]["items"] - sample.population if sample else 0,
        }
    return render(request, "reports/plan.html", context)
