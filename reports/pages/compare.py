"""The Compare page: is the new bot better than the old one, and what would settle it."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from analysis.errors import InputError
from analysis.words import counted
from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to
from annotation.pages.older import check_shown
from reports import stored
from reports.models import Report
from reports.pages.report import focused
from reports.settling import draw_more
from reports.study.asked import NO_COLUMN, Asked


def first_figure(figures: dict[str, Any]) -> str:
    """The first whose good direction is known, or else the first."""
    return max(figures, key=lambda name: bool(figures[name]["better"]), default="")


class CompareForm(forms.Form):
    bot = forms.ChoiceField(label="New bot")
    against = forms.ChoiceField(label="Old bot")
    figure = forms.ChoiceField(label="Decide on")
    better = forms.ChoiceField(
        label="Better is",
        required=False,
        choices=[("", "As usual"), ("higher", "Higher"), ("lower", "Lower")],
    )
    within = forms.FloatField(
        label="The same within",
        required=False,
        min_value=0,
        widget=forms.NumberInput({"placeholder": "Points", "step": "any"}),
    )
    by = forms.ChoiceField(label="Groups", required=False)

    def __init__(self, usual: Report, given: dict[str, Any]) -> None:
        """The newest bot is set against the one before, on the first figure with a direction."""
        bots, self.figures = (usual.figures["comparable"][key] for key in ("bots", "figures"))
        first = first_figure(self.figures)
        new = given.get("bot") or bots[-1]
        old = next(bot for bot in reversed(bots) if bot != new)
        by = usual.figures.get("breakdown", {}).get("column", NO_COLUMN)
        usual_values = {"bot": new, "against": old, "figure": first, "by": by}
        super().__init__(usual_values | {name: one for name, one in given.items() if one})
        columns = [(column, column) for column in usual.figures["columns"]]
        choices = {
            "bot": [(bot, bot) for bot in bots],
            "against": [(bot, bot) for bot in bots],
            "figure": [(name, one["title"]) for name, one in self.figures.items()],
            "by": [(NO_COLUMN, "None"), *columns],
        }
        for name, own in choices.items():
            self.fields[name].choices = own  # type: ignore[attr-defined]

    def asked(self) -> Asked:
        """A rate's margin is typed in points, and a mean's in those of its scale."""
        given = self.cleaned_data
        margin, is_rate = given["within"], not self.figures[given["figure"]]["scale"]
        return Asked.of(given | {"margin": margin and margin / (100 if is_rate else 1)})


def _can_compare(usual: Report | None) -> bool:
    known = usual.figures.get("comparable") if usual else None
    return bool(known and len(known["bots"]) > 1 and known["figures"])


def _facts(study: Study, report: Report) -> dict[str, Any]:
    sample, more = study.samples.order_by("pk").last(), report.figures["decision"]["more"]
    return {"The sample": [sample and sample.pk], "The number to draw": more and more["to_draw"]}


@study_view(Role.RESEARCHER)
def compare(request: HttpRequest, study: Study) -> HttpResponse:
    """A POST asks for it to be computed again at once."""
    user, hurry = signed_in(request), request.method == "POST"
    standing = stored.current(study, user=user, hurry=hurry)
    context: dict[str, Any] = {"study": study, "standing": standing}
    if standing.report and _can_compare(standing.report):
        context["form"] = form = CompareForm(standing.report, request.GET.dict())
        if form.is_valid():
            with errors_to(form):
                standing = stored.current(study, form.asked(), user, hurry=hurry)
                context |= focused(request, standing, "decision")
    if hurry:
        return redirect(request.get_full_path())
    if report := context.get("report"):
        decision = report.figures["decision"]
        is_rate = not report.figures["comparable"]["figures"][decision["figure"]]["scale"]
        within = f"{decision['margin'] * (100 if is_rate else 1):g}"
        form.fields["within"].widget.attrs["placeholder"] = f"{within} points"
        goal = {name: decision[name] for name in ("bot", "against", "figure")}
        if decision["more"]:  # The page says it in a card, beside its buttons.
            blocks = context["document"]["blocks"]
            context["document"]["blocks"] = [one for one in blocks if one.get("id") != "next"]
        context |= {
            "decision": decision,
            "facts": _facts(study, report),
            "asked": asdict(form.asked()),
            "go_on": reverse("plan", args=[study.slug], query=goal | {"within": within}),
        }
    return render(request, "reports/compare.html", context)


@study_view(Role.OWNER)
@require_POST
def draw(request: HttpRequest, study: Study) -> HttpResponse:
    """Draws as many more questions as the page said. The address holds the page's own query."""
    user = signed_in(request)
    with errors_to(request):
        standing = stored.current(study, Asked.of(request.POST), user, hurry=True)
        if not standing.report or "decision" not in standing.report.figures or standing.stale:
            raise InputError("Nothing was drawn: the figures are being computed. Look again.")
        check_shown(request, _facts(study, standing.report))
        drawn = draw_more(study, standing.report, user)
        messages.success(
            request, f"People will be asked about {counted(drawn.size, 'item')} in all."
        )
    return redirect(reverse("compare", args=[study.slug], query=request.GET))
