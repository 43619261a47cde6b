"""The annotator's own pages, shown to the team. Nothing is leased or stored."""

from typing import Any

import orjson
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation

from analysis.errors import InputError
from annotation.access import study_view
from annotation.journey import onboarding
from annotation.journey.frame import explained, frame_context, specimens
from annotation.journey.steps import Ending
from annotation.models import Item, Role, Study
from annotation.tasks.translation import ENGLISH

SHOWN_ITEMS = 20


@study_view(Role.RESEARCHER)
def preview(request: HttpRequest, study: Study, step: str = "consent") -> HttpResponse:
    with translation.override(study.language):
        return _step(request, study, step)


def _step(request: HttpRequest, study: Study, step: str) -> HttpResponse:
    task, test = study.translated_task, onboarding.shown_items(study)

    def page(name: str, **context: Any) -> HttpResponse:
        context |= {"study": study, "preview": True, "test_size": len(test)}
        return render(request, f"journey/{name}.html", context)

    match step, request.method == "POST":
        case "consent", False:
            return page("consent")
        case "consent", True if request.POST.get("agree") != "yes":
            return page("end", ending=Ending("declined", "NO-CONSENT-CODE"))
        case "consent", True:
            return page("guidelines", examples=specimens(task, task.examples()))
        case "test", False:
            return page("test", **frame_context(study, items=test, graded=True))
        case "test", True:
            try:
                misses = onboarding.grade(study, orjson.loads(request.POST.get("answers", "")))
            except (InputError, orjson.JSONDecodeError):
                messages.warning(request, "The test has changed. Take it again.")
                return redirect("preview", study.slug, "test")
            if misses:
                return page("retry", misses=[explained(task, miss) for miss in misses])
            return redirect("preview", study.slug, "work")
        case "work", False:
            return page("test", **frame_context(study, items=_items(study)))
        case "work", True:
            return page("end", ending=Ending("completed", "COMPLETION-CODE"))
    raise Http404


def _items(study: Study) -> list[dict[str, Any]]:
    """The study's first items or, while it has none, made-up ones."""
    task = study.translated_task
    own = study.items.filter(kind=Item.Kind.ITEM).order_by("pk").values_list("data", flat=True)
    demo = task.demo() if study.language == ENGLISH else ()  # These are not translated.
    examples = demo or task.examples() or onboarding.onboarding_items(study)
    items = list(own[:SHOWN_ITEMS]) or [example.item for example in examples[:SHOWN_ITEMS]]
    filler = {f.name: f"The item’s {f.name} appears here." for f in task.fields}
    return [task.present(data, seed) for seed, data in enumerate(items or [filler])]
