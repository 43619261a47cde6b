"""The Trend page: the figures over time, and the judge's drift from people."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to
from reports import stored
from reports.pages.report import focused
from reports.study.asked import PERIODS, Asked


class TrendForm(forms.Form):
    by = forms.ChoiceField(label="Dates in")
    every = forms.ChoiceField(
        label="Every",
        required=False,
        choices=[("", "What suits the dates"), *((one, one.capitalize()) for one in PERIODS)],
    )


@study_view(Role.RESEARCHER)
def trend(request: HttpRequest, study: Study) -> HttpResponse:
    """A POST asks for it to be computed again at once."""
    user, hurry = signed_in(request), request.method == "POST"
    standing = stored.current(study, user=user, hurry=hurry)
    context: dict[str, Any] = {"study": study, "standing": standing}
    if dated := standing.report and standing.report.figures.get("date_columns"):
        context["form"] = form = TrendForm({"by": dated[0]} | request.GET.dict())
        form.fields["by"].choices = [(name, name) for name in dated]  # type: ignore[attr-defined]
        if form.is_valid():
            with errors_to(form):
                standing = stored.current(study, Asked.of(form.cleaned_data), user, hurry=hurry)
                context |= focused(request, standing, "breakdown")
    return (
        redirect(request.get_full_path())
        if hurry
        else render(request, "reports/trend.html", context)
    )
