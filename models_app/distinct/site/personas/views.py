"""The persona pages."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import has_role, signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to
from annotation.pages.older import check_shown
from models_app.bots.site.actions import unfinished_jobs
from models_app.bots.site.forms import ChooseBotForm
from models_app.distinct.site.judge import Counter
from models_app.distinct.site.personas import actions
from models_app.distinct.site.summary import summarise
from models_app.distinct.site.views import finished_runs
from models_app.models import Persona


class EntryForm(forms.Form):
    question = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
    answer = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))


_ROWS = actions.MAX_ENTRIES + 1
EntryForms = forms.formset_factory(EntryForm, max_num=_ROWS, absolute_max=_ROWS)


@study_view(Role.RESEARCHER)
def persona_list(request: HttpRequest, study: Study) -> HttpResponse:
    run = finished_runs(study).first()
    if run and request.method == "POST":
        with errors_to(request):
            made = actions.create_persona(run, request.POST.get("bot", ""), signed_in(request))
            return redirect("persona", study.slug, made.pk)
    bots = run.findings.order_by("bot").values_list("bot", flat=True).distinct() if run else ()
    context = {"study": study, "personas": study.personas.all(), "bots": bots}
    return render(request, "distinct/personas.html", context)


@study_view(Role.RESEARCHER)
def persona(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    return _edit(request, get_object_or_404(study.personas, pk=pk), giving=False)


@study_view(Role.OWNER)
@require_POST
def give_persona(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    return _edit(request, get_object_or_404(study.personas, pk=pk), giving=True)


def _edit(request: HttpRequest, shown: Persona, *, giving: bool) -> HttpResponse:
    """Both buttons save what is on the page, so that the bot gets what the person sees."""
    study, user = shown.study, signed_in(request)
    trial = shown.trials.select_related("before__study").order_by("pk").last()
    usual = study.bots.filter(name=trial.before.name if trial else shown.source).first()
    give = ChooseBotForm(study, request.POST if giving else None, initial={"bot": usual})
    typed = request.POST if "form-TOTAL_FORMS" in request.POST else None
    entries = EntryForms(typed, initial=shown.entries)
    if request.POST and (not typed or entries.is_valid()) and (not giving or give.is_valid()):
        with errors_to(request):
            if typed:
                check_shown(request, _facts(shown))
                actions.edit_persona(
                    shown, (f.cleaned_data for f in entries if f.cleaned_data), user
                )
                messages.success(request, "The persona is saved.")
            if giving:
                actions.give_persona(shown, give.cleaned_data["bot"], user)
            return redirect("persona", study.slug, shown.pk)
    context = {"study": study, "persona": shown, "entries": entries, "facts": _facts(shown)}
    if trial and has_role(tried := trial.before.study, user, Role.RESEARCHER):
        run = finished_runs(tried).filter(kind=Counter.run_kind).first()
        changes = [c for c in summarise(run).personas if c.persona == shown.pk] if run else []
        context |= {"tried": tried, "changes": changes, "jobs": unfinished_jobs(tried)}
    return render(request, "distinct/persona.html", context | {"give": give})


def _facts(shown: Persona) -> dict[str, Any]:
    return {"The persona": shown.entries}


@study_view(Role.OWNER)
@require_POST
def remove_persona(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    shown = get_object_or_404(study.personas, pk=pk)
    with errors_to(request):
        check_shown(request, _facts(shown))
        actions.remove_persona(shown, signed_in(request))
    return redirect("personas", study.slug)


@study_view(Role.RESEARCHER)
def export_persona(request: HttpRequest, study: Study, pk: int, kind: str) -> HttpResponse:
    return actions.export_persona(get_object_or_404(study.personas, pk=pk), kind)
