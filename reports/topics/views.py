"""The topics tab of a study."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.errors import InputError
from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to, page_of
from annotation.taxonomy import from_text
from models_app.judges.site.actions import jobs_of, start_judge, unfinished
from models_app.judges.site.display import listed
from models_app.judges.site.items import answered, waiting
from models_app.models import Run
from models_app.topics.site import runs
from models_app.topics.site.actions import compare_labels
from models_app.topics.site.forms import ClassifyForm, CompareForm
from models_app.topics.site.judge import TopicModel
from models_app.topics.site.references import References, read_labels, references_of, run_labels
from models_app.topics.site.runs import find_run
from reports.downloads import download
from reports.topics.document import topics_document


@study_view(Role.RESEARCHER)
def topics(request: HttpRequest, study: Study, pk: int | None = None) -> HttpResponse:
    """A run's results: the last in use, unless the address names one."""
    own, user = runs.own_taxonomy(study), signed_in(request)
    form = ClassifyForm(study, request.POST if "method" in request.POST else None)
    if form.is_valid():
        with errors_to(form):
            text = form.cleaned_data.get("taxonomy")
            form.cleaned_data["taxonomy"] = from_text(text) if text else None
            start_judge(TopicModel.draft(study, user, **form.cleaned_data), user)
            return redirect("topics", study.slug)
    finished = Run.objects.judges(study, "topic").filter(kind=runs.KIND)
    run = finished.first() if pk is None else find_run(study, pk)
    context: dict[str, Any] = {
        "study": study,
        "form": form,
        "items": answered(study).count(),
        "jobs": unfinished(jobs_of(study, runs.KIND)),
    }
    if run:
        results = _results(request, run)
        compare = CompareForm(
            request.POST if "rival" in request.POST else None,
            rivals=results.others,
            initial={"slug": f"{study.slug[:38]}-labels-{run.pk}"[:50]},
        )
        if compare.is_valid():
            with errors_to(compare):
                made = compare_labels(run, user=user, **compare.cleaned_data)
                messages.success(request, "The comparison is ready. Open it and add annotators.")
                return redirect(made)
        context |= {
            "run": run,
            **listed(study, "topic"),
            "results": results,
            "document": topics_document(results),
            "compare": compare,
            "stale": waiting(run).exists() or own not in (None, runs.taxonomy_of(run)),
            "own_taxonomy": bool(own),
        }
    return render(request, "topics/topics.html", context)


@study_view(Role.RESEARCHER)
def file(request: HttpRequest, study: Study, pk: int, kind: str) -> HttpResponse:
    document = topics_document(_results(request, find_run(study, pk)))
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
        if said in (None, label["topic"])
        and (not true or (item in truth and truth[item]["topic"] == true))
    )
    page = page_of(request, found)
    predictions = run.predictions.filter(item__in=list(page)).select_related("item")
    rows = [
        {
            "item": one.item,
            "turn": runs.turn_of(study, one.item.data),
            "predicted": taxonomy.label(one.values["predicted_id"]),
            "score": one.values["topic_score"],
            "true": (label := truth.get(one.item_id))
            and taxonomy.label(label.get("subtopic") or label["topic"]),
        }
        for one in predictions.order_by("item")
    ]
    names = {"said": taxonomy.label(said or ""), "true": taxonomy.label(true or "")}
    context = {"study": study, "results": results, "page": page, "rows": rows} | names
    return render(request, "topics/items.html", context)


def _results(request: HttpRequest, run: Run) -> References:
    try:
        return references_of(run, request.GET.get("against", ""))
    except InputError as error:
        raise Http404(str(error)) from error
