"""The editors of the guidelines and the onboarding test."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.errors import InputError
from annotation.access import signed_in, study_view
from annotation.design.actions import change_design
from annotation.design.forms import GuidelinesForm, OnboardingItemForm
from annotation.journey.desk import specimens
from annotation.journey.onboarding import edition, onboarding_items
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to

editor = study_view(Role.RESEARCHER, write=Role.OWNER)


def design_page(request: HttpRequest, name: str, study: Study, **context: Any) -> HttpResponse:
    usable = len(onboarding_items(study))
    context |= {"study": study, "test_size": usable, "stale": len(study.onboarding) - usable}
    return render(request, f"design/{name}.html", context)


@editor
def guidelines(request: HttpRequest, study: Study) -> HttpResponse:
    initial = {"guidelines": study.guidelines, "version": study.guidelines_version}
    # Should somebody else have saved meanwhile, a second press of Save is meant to overwrite.
    posted = request.POST.dict() | {"version": study.guidelines_version}
    form = GuidelinesForm(posted if request.POST else None, initial=initial)
    if "save" in request.POST and form.is_valid():
        text = form.cleaned_data["guidelines"]
        with errors_to(form):
            is_behind = request.POST.get("version") != str(study.guidelines_version)
            if is_behind and text != study.guidelines.strip():
                raise InputError(
                    "Somebody saved a newer version while you wrote. It is listed below. "
                    "Save again to replace it with yours."
                )
            change_design(study, signed_in(request), guidelines=text)
            messages.success(request, f"Saved as version {study.guidelines_version}.")
            return redirect("design", study.slug)
    versions = study.guidelines_versions.order_by("-version")[:20]
    return design_page(request, "guidelines", study, form=form, versions=versions)


@editor
def onboarding(request: HttpRequest, study: Study) -> HttpResponse:
    task = study.task_type
    if request.method == "POST":
        with errors_to(request):
            _check_edition(study, request.POST.get("edition"))
            gone = request.POST.get("remove")
            kept = [raw for n, raw in enumerate(study.onboarding, start=1) if str(n) != gone]
            change_design(study, signed_in(request), onboarding=kept)
            messages.success(request, "The item is removed from the test.")
        return redirect("design-test", study.slug)
    rows: list[dict[str, Any]] = []
    for raw in study.onboarding:
        try:
            rows.append({"specimen": specimens(task, [task.clean_example(raw)])[0]})
        except InputError as error:
            rows.append({"headline": task.headline(raw["item"]), "problem": str(error)})
    return design_page(request, "test", study, rows=rows, edition=edition(study))


@editor
def onboarding_item(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    """The number after the last item's adds one."""
    items = list(study.onboarding)
    if not 1 <= number <= len(items) + 1:
        raise Http404
    raw = items[number - 1] if number <= len(items) else {}
    form = OnboardingItemForm(
        study.task_type, raw, request.POST or None, initial={"edition": edition(study)}
    )
    if form.is_valid():
        with errors_to(form):
            _check_edition(study, form.cleaned_data["edition"])
            items[number - 1 : number] = [form.example()]
            change_design(study, signed_in(request), onboarding=items)
            messages.success(request, f"Test item {number} is saved.")
            return redirect("design-test", study.slug)
    title = f"Test item {number}" if raw else "A new test item"
    return design_page(request, "form", study, form=form, heading=title, tab="design-test")


def _check_edition(study: Study, sent: str | None) -> None:
    """Items go by their place, so an old page would change the wrong one."""
    if sent != edition(study):
        raise InputError("The test has changed since that page was loaded, so nothing was done.")
