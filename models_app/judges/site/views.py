"""The Judges page."""

from typing import Any

from django.contrib import messages
from django.core.files.storage import default_storage
from django.db.models import Count
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from analysis.estimate import Estimate
from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to, page_of
from annotation.pages.older import check_shown
from models_app.judges.comparison import Axis, axes_of
from models_app.judges.site import actions
from models_app.judges.site.agreement import against_people
from models_app.judges.site.forms import JudgeForm
from models_app.judges.site.items import answered, predictions_of
from models_app.judges.site.kinds import draft_for, kind_of
from models_app.models import Run

SCORED_JUDGES, SCORED_QUESTIONS = 8, 2
"""In the list, where each figure takes a pass over the labels."""
FIGURES = {
    "agreement": "Agrees with the labels",
    "precision": "Precision for “{}”",
    "recall": "Recall for “{}”",
    "mse": "Mean squared error",
    "constant_guess_mse": "That of guessing the mean",
}


@study_view(Role.RESEARCHER)
def judges(request: HttpRequest, study: Study, pk: int | None = None) -> HttpResponse:
    """Leads with the judge in use, unless the address names another."""
    form, user = JudgeForm(study, request.POST or None), signed_in(request)
    if form.is_valid():
        with errors_to(form):
            actions.start_judge(draft_for(study, user, **form.cleaned_data), user)
            return redirect("grading", study.slug)
    runs = Run.objects.judges(study)
    shown = get_object_or_404(runs, pk=pk) if pk else runs.first()
    context = {
        "study": study,
        "form": form,
        "items": answered(study).count(),
        "jobs": actions.unfinished(actions.jobs_of(study).filter(params__run__task=study.task)),
        **listed(study, study.task),
        **(_details(request, shown) if shown else {}),
    }
    return render(request, "judges/judges.html", context)


@require_POST
@study_view(Role.OWNER)
def change(request: HttpRequest, study: Study, pk: int, delete: bool = False) -> HttpResponse:
    run = find_judge(study, pk)
    with errors_to(request):
        check_shown(request, _facts(study, run.task))
        (actions.delete_judge if delete else actions.use_judge)(run, signed_in(request))
        messages.success(request, f"{kind_of(run).title} is {'deleted' if delete else 'in use'}.")
    return redirect("grading" if run.task == study.task else "topics", study.slug)


@study_view(Role.RESEARCHER)
def download(request: HttpRequest, study: Study, pk: int) -> FileResponse:
    return saved_grader(study, pk)


def listed(study: Study, task: str) -> dict[str, Any]:
    """What `judges/_list.html` needs. People answer the study's own task only."""
    axes = axes_of(study.task_type)[:SCORED_QUESTIONS] if task == study.task else []
    runs = Run.objects.judges(study, task).prefetch_related("study")
    rows = [_row(run, bool(axes) and at < SCORED_JUDGES) for at, run in enumerate(runs)]
    return {"axes": axes, "judges": rows, "facts": _facts(study, task)}


def find_judge(study: Study, pk: int) -> Run:
    return get_object_or_404(study.runs, pk=pk, in_use_since__isnull=False)


def saved_grader(study: Study, pk: int) -> FileResponse:
    if not (name := find_judge(study, pk).results.get("file")):
        raise Http404("This judge has nothing to download.")
    filename = f"{study.slug}-grader-{pk}.zip"
    return FileResponse(default_storage.open(name), as_attachment=True, filename=filename)


def _facts(study: Study, task: str) -> dict[str, str]:
    run = Run.objects.in_use(study, task)
    return {"The judge in use": f"{kind_of(run).title} (run {run.pk})" if run else ""}


def _row(run: Run, scored: bool) -> dict[str, Any]:
    questions = list(against_people(run)["questions"].values()) if scored else []
    agreement = [Estimate.from_json(each["agreement"]) for each in questions[:SCORED_QUESTIONS]]
    page = "grading-run" if run.task == run.study.task else kind_of(run).page
    return {"run": run, "title": kind_of(run).title, "page": page, "agreement": agreement}


def _details(request: HttpRequest, run: Run) -> dict[str, Any]:
    found, predictions = against_people(run), predictions_of(run)
    page = page_of(request, found["differing"], 10)
    differing = predictions.filter(item__in=list(page)).select_related("item__study")
    axes = axes_of(run.study.task_type)
    questions = [_question(axis, found["questions"][axis.name]) for axis in axes]
    return {
        "run": run,
        "kind": kind_of(run),
        "counts": predictions.aggregate(asked=Count("pk"), verdicts=Count("answer")),
        "unanswered": predictions.filter(answer__isnull=True).first(),
        "questions": [each for each in questions if each["agreement"].value is not None],
        "page": page,
        "differing": sorted(differing, key=lambda each: list(page).index(each.item_id)),
    }


def _question(axis: Axis, figures: dict[str, Any]) -> dict[str, Any]:
    names = [axis.classes[each] for each in figures.get("classes", ())]
    return {
        "title": axis.title,
        "agreement": Estimate.from_json(figures["agreement"]),
        "stats": [
            (title.format(*names), Estimate.from_json(figures[key]), "mse" in key)
            for key, title in FIGURES.items()
            if key in figures
        ],
        "rows": list(zip(names, figures.get("counts", ()), strict=True)),
    }
