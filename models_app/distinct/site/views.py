"""The consistency pages: results, probes and personas."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to, page_of
from jobs.models import Job, Status
from models_app.bots.site.actions import unfinished_jobs
from models_app.distinct.site import actions, display, forms, work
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
        "jobs": jobs_shown(study, work.count.kind, work.pipeline.kind) + unfinished_jobs(study),
        "runs": runs.defer("results")[:RUNS_SHOWN],
        **(_results(request, run) if run else {}),
    }
    return tab_page(request, study, "results", context)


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


def jobs_shown(study: Study, *kinds: str) -> list[Job]:
    """Those at work, and those that stopped short since the last one that ended well."""
    latest = list(Job.objects.in_scope(study.scope).filter(kind__in=kinds)[:RUNS_SHOWN])
    done = max((job.created_at for job in latest if job.status == Status.DONE), default=None)
    return [job for job in latest if job.active or not done or job.created_at > done]


def tab_page(
    request: HttpRequest, study: Study, name: str, context: dict[str, Any]
) -> HttpResponse:
    return render(request, f"distinct/{name}.html", {"study": study, "tab": name, **context})
