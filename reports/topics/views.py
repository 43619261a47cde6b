"""The topics tab of a study."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from analysis.errors import InputError
from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to
from annotation.taxonomy import from_text
from jobs.models import Job
from models_app.models import Run
from models_app.topics.method import Method
from models_app.topics.site import runs
from models_app.topics.site.actions import delete_run, start_topics
from models_app.topics.site.work import classify_study
from reports.downloads import download
from reports.topics.actions import compare_labels
from reports.topics.forms import ClassifyForm, CompareForm
from reports.topics.labels import read_labels, run_labels
from reports.topics.results import Results, find_run, results_of


@study_view(Role.RESEARCHER)
def topics(request: HttpRequest, study: Study, pk: int | None = None) -> HttpResponse:
    """A run's results: the newest, unless the address names one."""
    own = runs.own_taxonomy(study)
    posted = request.POST if request.method == "POST" else None
    form = ClassifyForm(posted if "method" in request.POST else None, has_own_taxonomy=bool(own))
    if form.is_valid():
        with errors_to(form):
            asked = form.cleaned_data
            start_topics(
                study,
                signed_in(request),
                Method(asked["method"], asked["model"], asked["threshold"]),
                from_text(asked["taxonomy"]) if asked.get("taxonomy") else None,
                asked.get("learn_from_votes", False),
            )
            return redirect("topics", study.slug)
    finished = Run.objects.finished(study, runs.KIND)
    run = finished.first() if pk is None else find_run(study, pk)
    job = Job.objects.in_scope(study.scope).filter(kind=classify_study.kind).order_by("pk").last()
    context: dict[str, Any] = {
        "study": study,
        "form": form,
        "items": runs.items_of(study).count(),
        "job": job if job and job.status != "done" else None,
    }
    if run:
        results = _results(request, run)
        compare = CompareForm(
            posted if "rival" in request.POST else None,
            rivals=results.others,
            initial={"slug": f"{study.slug[:38]}-labels-{run.pk}"[:50]},
        )
        if compare.is_valid():
            with errors_to(compare):
                made = compare_labels(run, user=signed_in(request), **compare.cleaned_data)
                messages.success(request, "The comparison is ready. Open it and add annotators.")
                return redirect(made)
        context |= {
            "run": run,
            "runs": [(one.pk, runs.title_of(one)) for one in finished],
            "results": results,
            "document": _document(results),
            "compare": compare,
            "stale": context["items"] > run.results["items"]
            or own not in (None, runs.taxonomy_of(run)),
            "own_taxonomy": bool(own),
        }
    return render(request, "topics/topics.html", context)


@study_view(Role.RESEARCHER)
def file(request: HttpRequest, study: Study, pk: int, kind: str) -> HttpResponse:
    document = _document(_results(request, find_run(study, pk)))
    return download(document, {}, f"{study.slug}-topics", kind)


@study_view(Role.RESEARCHER)
def items(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    """The items behind a bar or a cell."""
    results = _results(request, find_run(study, pk))
    run, taxonomy = results.run, runs.taxonomy_of(results.run)
    truth = read_labels(study, results.reference, taxonomy) if results.reference else {}
    said, true = request.GET.get("predicted"), request.GET.get("true")
    found = sorted(
        item
        for item, label in run_labels(run).items()
        if said in (None, label.topic)
        and (not true or (item in truth and truth[item].topic == true))
    )
    page = Paginator(found, 50).get_page(request.GET.get("page"))
    predictions = run.predictions.filter(item__in=list(page)).select_related("item")
    rows = [
        {
            "item": one.item,
            "turn": runs.turn_of(study, one.item.data),
            "predicted": taxonomy.label(one.values["predicted_id"]),
            "score": one.values["topic_score"],
            "true": (label := truth.get(one.item_id))
            and taxonomy.label(label.subtopic or label.topic),
        }
        for one in predictions.order_by("item")
    ]
    names = {"said": taxonomy.label(said or ""), "true": taxonomy.label(true or "")}
    context = {"study": study, "results": results, "page": page, "rows": rows} | names
    return render(request, "topics/items.html", context)


@require_POST
@study_view(Role.OWNER)
def delete(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    delete_run(find_run(study, pk), signed_in(request))
    messages.success(request, "The run is deleted.")
    return redirect("topics", study.slug)


def _results(request: HttpRequest, run: Run) -> Results:
    try:
        return results_of(run, request.GET.get("against", ""))
    except InputError as error:
        raise Http404(str(error)) from error


def _document(results: Results) -> dict[str, Any]:
    from reports.topics.document import topics_document

    return topics_document(results.run, results.scores())
