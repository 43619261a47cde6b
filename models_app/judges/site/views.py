"""The graders' page."""

from typing import Any

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.estimate import Estimate
from annotation.access import signed_in, study_view
from annotation.models import Item, Role, Study
from annotation.pages.helpers import errors_to
from annotation.tasks.confidence import CONFIDENCE
from jobs.models import Job, Status
from models_app.judges.site.actions import start_grading
from models_app.judges.site.comparison import against_people
from models_app.judges.site.forms import GradingForm
from models_app.judges.site.labels import correct_in
from models_app.judges.site.methods import METHODS
from models_app.judges.site.upkeep import GRADING_JOBS
from models_app.models import Run

_RUNS_SHOWN = 5
_NAMES: dict[Any, str] = {True: "Correct", False: "Incorrect"} | {
    o.value: o.title for o in CONFIDENCE
}


@study_view(Role.RESEARCHER)
def grading(request: HttpRequest, study: Study, pk: int | None = None) -> HttpResponse:
    if study.task != "confidence":
        raise Http404("Graders are for confidence studies.")
    form = GradingForm(study, request.POST or None)
    if form.is_valid():
        with errors_to(form):
            start_grading(study, signed_in(request), **form.cleaned_data)
            return redirect("grading", study.slug)
    finished = Run.objects.finished(study, "grading")
    runs = [(run, against_people(run)) for run in finished[:_RUNS_SHOWN]]
    shown = get_object_or_404(finished, pk=pk) if pk else finished.first()
    latest = Job.objects.in_scope(study.scope).filter(kind__in=GRADING_JOBS).first()
    answers = study.items.filter(kind=Item.Kind.ITEM).count()
    context = {
        "study": study,
        "form": form,
        "methods": METHODS,
        "answers": answers,
        "job": latest if latest and latest.status != Status.DONE else None,
        "runs": [
            (
                run,
                [
                    Estimate.from_json(c[axis]["agreement"])
                    for axis in ("correctness", "confidence")
                ],
            )
            for run, c in runs
        ],
        **(_details(shown, answers) if shown else {}),
    }
    return render(request, "judges/grading.html", context)


@study_view(Role.RESEARCHER)
def download(request: HttpRequest, study: Study, pk: int) -> FileResponse:
    return saved_grader(study, pk)


def saved_grader(study: Study, pk: int) -> FileResponse:
    run = get_object_or_404(Run.objects.finished(study, "grading"), pk=pk, results__has_key="file")
    file = default_storage.open(run.results["file"])
    return FileResponse(file, as_attachment=True, filename=f"{study.slug}-grader-{pk}.zip")


def _details(run: Run, answers: int) -> dict[str, Any]:
    compared = against_people(run)
    missed = run.predictions.filter(item__in=compared["largest_misses"]).select_related("item")
    return {
        "run": run,
        "ungraded": answers - run.results["graded"],
        "correctness": _axis(compared["correctness"]),
        "confidence": _axis(compared["confidence"]),
        "misses": [
            (miss, _NAMES.get(correct_in(miss.item.label or {}), "Tie"))
            for miss in sorted(missed, key=lambda m: compared["largest_misses"].index(m.item_id))
        ],
    }


def _axis(axis: dict[str, Any]) -> dict[str, Any]:
    names = [_NAMES[each] for each in axis["classes"]]
    first = names[0].lower()
    labels = {
        "agreement": "Agrees with the labels",
        "precision": f"Precision for “{first}”",
        "recall": f"Recall for “{first}”",
    }
    return {
        "agreement": Estimate.from_json(axis["agreement"]),
        "stats": [(label, Estimate.from_json(axis[key])) for key, label in labels.items()],
        "rows": list(zip(names, axis["counts"], strict=True)),
    }
