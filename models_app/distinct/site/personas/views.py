"""The persona pages."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to
from models_app.distinct.site.personas import actions, forms
from models_app.distinct.site.probes import work
from models_app.distinct.site.sources import COUNTER
from models_app.distinct.site.summary import summarise
from models_app.distinct.site.views import finished_runs, jobs_shown, tab_page
from models_app.models import Run


@study_view(Role.RESEARCHER)
def persona_list(request: HttpRequest, study: Study) -> HttpResponse:
    run = finished_runs(study).first()
    if run and request.method == "POST":
        with errors_to(request):
            made = actions.create_persona(run, request.POST.get("bot", ""), signed_in(request))
            return redirect("persona", study.slug, made.pk)
    bots = run.findings.order_by("bot").values_list("bot", flat=True).distinct() if run else ()
    return tab_page(request, study, "personas", {"personas": study.personas.all(), "bots": bots})


@study_view(Role.RESEARCHER)
def persona(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    shown = get_object_or_404(study.personas, pk=pk)
    entries = forms.EntryForms(request.POST or None, initial=shown.entries)
    if entries.is_valid():
        with errors_to(request):
            edited = [form.cleaned_data for form in entries if form.cleaned_data]
            actions.edit_persona(shown, edited, signed_in(request))
            messages.success(request, "The persona is saved.")
            return redirect("persona", study.slug, pk)
    run = Run.objects.finished(study, COUNTER).first()
    give = forms.GiveForm(study, initial={"bot": study.bots.filter(name=shown.source).first()})
    context = {
        "persona": shown,
        "entries": entries,
        "give": give if study.task == "distinct" and study.bots.exists() else None,
        "changes": [c for c in summarise(run).personas if c.persona == pk] if run else [],
        "jobs": jobs_shown(study, work.probe.kind),
    }
    return tab_page(request, study, "persona", context)


@study_view(Role.OWNER)
@require_POST
def give_persona(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    given, form = get_object_or_404(study.personas, pk=pk), forms.GiveForm(study, request.POST)
    if form.is_valid():
        with errors_to(request):
            actions.give_persona(given, form.cleaned_data["bot"], signed_in(request))
    else:
        messages.error(request, "Choose one of this study’s bots.")
    return redirect("persona", study.slug, pk)


@study_view(Role.OWNER)
@require_POST
def remove_persona(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    actions.remove_persona(get_object_or_404(study.personas, pk=pk), signed_in(request))
    return redirect("personas", study.slug)


@study_view(Role.RESEARCHER)
def export_persona(request: HttpRequest, study: Study, pk: int, kind: str) -> HttpResponse:
    return actions.export_persona(get_object_or_404(study.personas, pk=pk), kind)
