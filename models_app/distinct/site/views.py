"""The consistency pages: results, probes and personas."""

from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce, Greatest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to, page_of
from models_app.bots.site.actions import unfinished_jobs
from models_app.distinct.site import actions, display, forms
from models_app.distinct.site.judge import Counter, Pipeline
from models_app.distinct.site.summary import summarise
from models_app.judges.site.actions import jobs_of, unfinished
from models_app.judges.site.items import answered, predictions_of
from models_app.models import Run

KINDS = (Counter.run_kind, Pipeline.run_kind)
RUNS_SHOWN = 6


def finished_runs(study: Study) -> QuerySet[Run]:
    """First the last to finish or to be chosen."""
    runs = study.runs.filter(kind__in=KINDS, finished_at__isnull=False)
    return runs.order_by(
        Greatest(Coalesce("in_use_since", "finished_at"), "finished_at").desc(), "-pk"
    )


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
        "study": study,
        "form": form,
        "answers": answered(study).count(),
        "jobs": unfinished(jobs_of(study, *KINDS)) + unfinished_jobs(study),
        "runs": runs.defer("results")[:RUNS_SHOWN],
        **(_results(request, run) if run else {}),
    }
    return render(request, "distinct/results.html", context)


def _results(request: HttpRequest, run: Run) -> dict[str, Any]:
    summary, bot = summarise(run), request.GET.get("bot")
    findings = run.findings.inconsistent().select_related("item")
    page = page_of(request, findings if bot is None else findings.filter(bot=bot), 6)
    people = "Simulated votes" if run.study.simulated else "People"
    return {
        "run": run,
        "summary": summary,
        "asked": predictions_of(run).count(),
        "left_out": display.left_out(run),
        "rows": summary.bots + ([summary.overall] if len(summary.bots) > 1 else []),
        "people": people,
        "bot": bot,
        "page": page,
        "contradictions": [display.side_by_side(finding) for finding in page],
        "counts_chart": display.counts_chart(summary),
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
