"""A study's judges, laid out for a page."""

from typing import Any

from django.db.models import Count, Q
from django.http import HttpRequest

from analysis.estimate import Estimate
from annotation.models import Item, Study
from annotation.pages.helpers import page_of
from models_app.judges.comparison import Axis, axes_of
from models_app.judges.llm.outcomes import UNREADABLE
from models_app.judges.site import aligning
from models_app.judges.site.agreement import against_people, biases
from models_app.judges.site.items import UNREAD, predictions_of
from models_app.judges.site.kinds import kind_of
from models_app.judges.site.refitted import Refitted
from models_app.models import Run

SCORED_JUDGES, SCORED_QUESTIONS = 8, 2
"""In the list, where each figure takes a pass over the labels."""
FIGURES = {
    "agreement": "Agrees with the labels",
    "people": "Two people agree",
    "precision": "Precision for “{}”",
    "recall": "Recall for “{}”",
    "mse": "Mean squared error",
    "constant_guess_mse": "That of guessing the mean",
}
BIASES = {
    "flips": "Its pick changes with the order",
    "first_shown": "It picks the one shown first",
    "longer_by_judge": "It picks the longer",
    "longer_by_people": "People pick the longer",
    "longer_beyond_people": "Its liking for length, beyond people’s",
}


def listed(study: Study, task: str) -> dict[str, Any]:
    """What `judges/_list.html` needs. People answer the study's own task only."""
    axes = axes_of(study.task_type)[:SCORED_QUESTIONS] if task == study.task else []
    runs = Run.objects.judges(study, task).prefetch_related("study")
    rows = [_row(run, bool(axes) and at < SCORED_JUDGES) for at, run in enumerate(runs)]
    return {"axes": axes, "judges": rows, "facts": facts(study, task)}


def facts(study: Study, task: str) -> dict[str, str]:
    run = Run.objects.in_use(study, task)
    return {"The judge in use": f"{kind_of(run).title} (run {run.pk})" if run else ""}


def details(request: HttpRequest, run: Run) -> dict[str, Any]:
    found, predictions, kind = against_people(run), predictions_of(run), kind_of(run)
    axes = axes_of(run.study.task_type)
    questions = [_question(axis, found["questions"][axis.name]) for axis in axes]
    unreadable = Count("pk", filter=Q(values__no_verdict=UNREADABLE))
    differing = aligning.differences_to_show(run)
    page = page_of(request, differing, 10)
    fitted = kind.free or run.settings.get("fitted_on_votes")
    return {
        "run": run,
        "kind": kind,
        "counts": predictions.aggregate(
            asked=Count("pk"), verdicts=Count("answer"), unreadable=unreadable
        ),
        "unanswered": predictions.filter(answer__isnull=True).first(),
        "unread": predictions.filter(UNREAD).first() if kind.free else None,
        "questions": [each for each in questions if each["agreement"].value is not None],
        "refittable": Refitted.offered(run.study) and not fitted,
        "biases": _stats(BIASES, biases(run)),
        "change": _change(aligning.before_and_after(run), axes),
        "page": page,
        "held_out": len(found["differing"]) - len(differing),
        "differing": _differences(run, list(page)),
    }


def _row(run: Run, scored: bool) -> dict[str, Any]:
    questions = list(against_people(run)["questions"].values()) if scored else []
    agreement = [Estimate.from_json(each["agreement"]) for each in questions[:SCORED_QUESTIONS]]
    page = "grading-run" if run.task == run.study.task else kind_of(run).page
    return {"run": run, "title": kind_of(run).title, "page": page, "agreement": agreement}


def _stats(titles: dict[str, str], figures: dict[str, Any], *names: str) -> list[Any]:
    """For `judges/_stats.html`: a title, an estimate, and whether that is no percentage."""
    return [
        (title.format(*names), Estimate.from_json(figures[key]), "mse" in key)
        for key, title in titles.items()
        if key in figures
    ]


def _question(axis: Axis, figures: dict[str, Any]) -> dict[str, Any]:
    names = [axis.classes[each] for each in figures.get("classes", ())]
    return {
        "title": axis.title,
        "agreement": Estimate.from_json(figures["agreement"]),
        "stats": _stats(FIGURES, figures, *names),
        "rows": list(zip(names, figures.get("counts", ()), strict=True)),
    }


def _change(found: dict[str, Any] | None, axes: list[Axis]) -> dict[str, Any] | None:
    if not found or not found["items"]:
        return None
    figures = ((axis.title, found["questions"][axis.name].values()) for axis in axes)
    return found | {"rows": [(title, list(map(Estimate.from_json, own))) for title, own in figures]}


def _differences(run: Run, ids: list[int]) -> list[Any]:
    """Each of these predictions, with the texts that were judged and people's reasons."""
    found = run.predictions.filter(item__in=ids).select_related("item__study", "item__adjudication")
    reasons = aligning.reasons_of_people(run.study, [each.item for each in found])
    ordered = sorted(found, key=lambda each: ids.index(each.item_id))
    return [(each, _texts(each.item), reasons[each.item_id]) for each in ordered]


def _texts(item: Item) -> list[tuple[str, str]]:
    task = item.study.task_type
    given = (f for f in task.fields if f.shown and f.look != "turns" and item.data.get(f.name))
    texts = ((f.title, " · ".join(f.as_texts(item.data[f.name]))) for f in given)
    return [(title, text) for title, text in texts if text != task.headline(item.data)]
