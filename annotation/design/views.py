"""The editors of the guidelines and the onboarding test."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.errors import InputError
from annotation.access import signed_in, study_view
from annotation.design.actions import change_design
from annotation.design.forms import GuidelinesForm, OnboardingItemForm
from annotation.journey.frame import specimens
from annotation.journey.onboarding import onboarding_items
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to
from annotation.pages.older import check_shown, editing

editor = study_view(Role.RESEARCHER, write=Role.OWNER)


def design_page(request: HttpRequest, name: str, study: Study, **context: Any) -> HttpResponse:
    usable = len(onboarding_items(study))
    context |= {"study": study, "test_size": usable, "stale": len(study.onboarding) - usable}
    return render(request, f"design/{name}.html", context)


@editor
def guidelines(request: HttpRequest, study: Study) -> HttpResponse:
    initial = {"guidelines": study.guidelines}
    form = editing(request, GuidelinesForm(request.POST or None, initial=initial))
    if "save" in request.POST and form.is_valid():
        with errors_to(form):
            change_design(study, signed_in(request), guidelines=form.cleaned_data["guidelines"])
            messages.success(request, f"Saved as version {study.guidelines_version}.")
            return redirect("design", study.slug)
    versions = study.guidelines_versions.order_by("-version")[:20]
    return design_page(request, "guidelines", study, form=form, versions=versions)


@editor
def onboarding(request: HttpRequest, study: Study) -> HttpResponse:
    task, facts = study.task_type, {"The test": study.onboarding}
    if request.method == "POST":
        with errors_to(request):
            check_shown(request, facts)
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
    return design_page(request, "test", study, rows=rows, facts=facts)


@editor
def onboarding_item(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    """The number after the last item's adds one, and so does any with `?new`."""
    items, task = list(study.onboarding), study.task_type
    if number < 1 or (number > len(items) + 1 and request.method != "POST"):
        raise Http404
    adding = "new" in request.GET
    number = len(items) + 1 if adding else min(number, len(items) + 1)
    raw = items[number - 1] if number <= len(items) else {}
    # Items go by their place, which another may have taken.
    about = {
        "The number of test items": len(items),
        f"Test item {number}": task.headline(raw["item"]) if raw else "",
    }
    form = OnboardingItemForm(task, raw, request.POST or None)
    editing(request, form, {} if adding else about)
    if form.is_valid():
        with errors_to(form):
            items[number - 1 : number] = [form.example()]
            change_design(study, signed_in(request), onboarding=items)
            messages.success(request, f"Test item {number} is saved.")
            return redirect("design-test", study.slug)
    title = f"Test item {number}" if raw else "A new test item"
    return design_page(request, "form", study, form=form, heading=title, tab="design-test")
