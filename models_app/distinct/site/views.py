"""The consistency pages: results, probes and personas."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to, page_of
from jobs.models import Job, Status
from models_app.distinct.probes import builtin_probes
from models_app.distinct.site import actions, display, forms, personas, probing, work
from models_app.distinct.site.sources import COUNTER, PIPELINE, answered
from models_app.distinct.site.summary import summarise
from models_app.models import Run

RUNS_SHOWN = 6


def finished_runs(study: Study) -> QuerySet[Run]:
    runs = study.runs.filter(kind__in=(COUNTER, PIPELINE), finished_at__isnull=False)
    return runs.order_by("-pk")


@study_view(Role.RESEARCHER)
def consistency(request: HttpRequest, study: Study, pk: int | None = None) -> HttpResponse:
    form = forms.RunForm(study, signed_in(request), request.POST or None)
    if form.is_valid():
        with errors_to(form):
            actions.start_run(study, signed_in(request), **form.cleaned_data)
            return redirect("consistency", study.slug)
    runs = finished_runs(study)
    run = get_object_or_404(runs, pk=pk) if pk else runs.first()
    context = {
        "form": form,
        "answers": answered(study).count(),
        "jobs": _jobs(study, work.count.kind, work.pipeline.kind, work.probe.kind),
        "runs": runs.defer("results")[:RUNS_SHOWN],
        **(_results(request, run) if run else {}),
    }
    return _page(request, study, "results", context)


def _results(request: HttpRequest, run: Run) -> dict[str, Any]:
    summary, bot = summarise(run), request.GET.get("bot")
    findings = run.findings.filter(distinct__gte=1.5).select_related("item")
    page = page_of(request, findings if bot is None else findings.filter(bot=bot), 6)
    people = "Simulated votes" if run.study.simulated else "People"
    return {
        "run": run,
        "summary": summary,
        "rows": summary.bots + ([summary.overall] if len(summary.bots) > 1 else []),
        "people": people,
        "bot": bot,
        "page": page,
        "contradictions": [display.side_by_side(finding) for finding in page],
        "counts_chart": display.counts_chart(summary, people),
        "map_chart": display.map_chart(run, bot),
        "latency": display.latency(run),
    }


@study_view(Role.OWNER)
@require_POST
def send_to_people(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    run = get_object_or_404(finished_runs(study), pk=pk)
    with errors_to(request):
        slug = request.POST.get("slug", "").strip()
        return redirect(actions.study_from_findings(run, slug, signed_in(request)))
    return redirect("consistency-run", study.slug, pk)


@study_view(Role.RESEARCHER, Role.OWNER)
def probes(request: HttpRequest, study: Study) -> HttpResponse:
    user = signed_in(request)

    def sent(action: str) -> Any:
        return request.POST if action in request.POST else None

    slug = "" if study.task == "distinct" else f"{study.slug[:38]}-consistency"
    ask = forms.AskForm(study, sent("ask"), initial={"slug": slug, "bots": study.bots.all()[:1]})
    draft = forms.ParaphraseForm(study, sent("draft"))
    write = forms.ProbeForm(sent("approve"))
    if ask.is_valid():
        with errors_to(ask):
            target, _ = probing.ask_bots(study, user=user, **ask.cleaned_data)
            return redirect("consistency", target.slug)
    if draft.is_valid():
        with errors_to(draft):
            questions = draft.cleaned_data["questions"].splitlines()
            probing.start_paraphrasing(draft.cleaned_data["bot"], questions, user)
            return redirect("probes", study.slug)
    if write.is_valid():
        with errors_to(write):
            lines = write.cleaned_data["paraphrases"].splitlines()
            probing.approve_probe(study, write.cleaned_data["question"] or lines[0], lines, user)
            return redirect(reverse("probes", args=[study.slug]) + "#yours")
    context = {
        "ask": ask,
        "draft": draft,
        "write": write,
        "has_bots": study.bots.filter(trained_by=None).exists(),
        "approved": study.probes.filter(reviewed=True).count(),
        "page": page_of(request, study.probes.order_by("reviewed", "pk"), 20),
        "builtin": builtin_probes(),
        "jobs": _jobs(study, work.draft_paraphrases.kind),
    }
    return _page(request, study, "probes", context)


@study_view(Role.OWNER)
@require_POST
def remove_probe(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    probing.remove_probe(get_object_or_404(study.probes, pk=pk), signed_in(request))
    return redirect("probes", study.slug)


@study_view(Role.RESEARCHER)
def persona_list(request: HttpRequest, study: Study) -> HttpResponse:
    run = finished_runs(study).first()
    if run and request.method == "POST":
        with errors_to(request):
            made = personas.create_persona(run, request.POST.get("bot", ""), signed_in(request))
            return redirect("persona", study.slug, made.pk)
    bots = run.findings.order_by("bot").values_list("bot", flat=True).distinct() if run else ()
    return _page(request, study, "personas", {"personas": study.personas.all(), "bots": bots})


@study_view(Role.RESEARCHER)
def persona(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    shown = get_object_or_404(study.personas, pk=pk)
    entries = forms.EntryForms(request.POST or None, initial=shown.entries)
    if entries.is_valid():
        with errors_to(request):
            edited = [form.cleaned_data for form in entries if form.cleaned_data]
            personas.edit_persona(shown, edited, signed_in(request))
            messages.success(request, "The persona is saved.")
            return redirect("persona", study.slug, pk)
    run = Run.objects.finished(study, COUNTER).first()
    give = forms.GiveForm(study, initial={"bot": study.bots.filter(name=shown.source).first()})
    context = {
        "persona": shown,
        "entries": entries,
        "give": give if study.task == "distinct" and study.bots.exists() else None,
        "changes": [c for c in summarise(run).personas if c.persona == pk] if run else [],
        "jobs": _jobs(study, work.probe.kind),
    }
    return _page(request, study, "persona", context)


@study_view(Role.OWNER)
@require_POST
def give_persona(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    given, form = get_object_or_404(study.personas, pk=pk), forms.GiveForm(study, request.POST)
    if form.is_valid():
        with errors_to(request):
            personas.give_persona(given, form.cleaned_data["bot"], signed_in(request))
    else:
        messages.error(request, "Choose one of this study’s bots.")
    return redirect("persona", study.slug, pk)


@study_view(Role.OWNER)
@require_POST
def remove_persona(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    personas.remove_persona(get_object_or_404(study.personas, pk=pk), signed_in(request))
    return redirect("personas", study.slug)


@study_view(Role.RESEARCHER)
def export_persona(request: HttpRequest, study: Study, pk: int, kind: str) -> HttpResponse:
    return personas.export_persona(get_object_or_404(study.personas, pk=pk), kind)


def _jobs(study: Study, *kinds: str) -> list[Job]:
    """Those at work, and those that stopped short since the last one that ended well."""
    latest = list(Job.objects.in_scope(study.scope).filter(kind__in=kinds)[:RUNS_SHOWN])
    done = max((job.created_at for job in latest if job.status == Status.DONE), default=None)
    return [job for job in latest if job.active or not done or job.created_at > done]


def _page(request: HttpRequest, study: Study, name: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, f"distinct/{name}.html", {"study": study, "tab": name, **context})
