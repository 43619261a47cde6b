"""The pages that correct one item or many."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.access import signed_in, study_view
from annotation.correcting import removing
from annotation.correcting.forms import ColumnForm, ItemForm
from annotation.correcting.selection import UnconfirmedError, correctable, select
from annotation.correcting.work import VERBS, correct_items
from annotation.models import Item, Role, Study
from annotation.pages.forms import ItemFilterForm
from annotation.pages.helpers import errors_to
from annotation.pages.older import agreed, check_shown, editing
from jobs.models import Job


@study_view(Role.OWNER)
def edit(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    item = get_object_or_404(correctable(study), pk=pk)
    if item.kind == Item.Kind.REPLACED:
        # What was typed on a page from before the last change is offered for the current version.
        item = get_object_or_404(study.items, key=item.version_of, kind__in=Item.CURRENT)
    form = editing(request, ItemForm(item, request.POST or None))
    if form.is_valid() and (outcome := _edit(request, study, [item.pk], form.changes(), form)):
        messages.success(request, str(outcome))
        return redirect(study.items.get(key=item.key))
    return render(request, "correcting/edit.html", {"study": study, "item": item, "form": form})


def _edit(
    request: HttpRequest,
    study: Study,
    numbers: Sequence[int],
    values: Mapping[str, Any],
    form: forms.Form,
) -> str | Job | None:
    """None if the form has to be shown again."""
    act = partial(correct_items, study, "edit", numbers, signed_in(request), values)
    with errors_to(form):
        try:
            return act()
        except UnconfirmedError as cost:
            if agreed(request, form, str(cost), "Keep the old version, and ask again"):
                return act(confirmed=True)
    return None


@study_view(Role.OWNER)
def correct(request: HttpRequest, study: Study) -> HttpResponse:
    """The address says which items, and what is to be done. The page says what that does."""
    action, numbers = request.GET.get("action", ""), _chosen(request, study)
    if action not in VERBS or not numbers:
        messages.info(request, "No item is chosen. Tick some, or choose all that were found.")
        return redirect("items", study.slug)
    cost = removing.cost_of_deleting(study, numbers) if action == "delete" else ""
    facts = {"The choice of items": [len(numbers), sum(numbers)], "The number of votes": [cost]}
    form = ColumnForm(request.POST or None) if action == "edit" else forms.Form()
    if request.method == "POST":
        with errors_to(request):
            check_shown(request, facts)
            outcome = _act(request, study, action, numbers, form)
            if isinstance(outcome, Job):
                return redirect("job", outcome.pk)
            if outcome:
                messages.success(request, outcome)
                return redirect("items", study.slug)
    context = {
        "study": study,
        "action": action,
        "verb": VERBS[action],
        "count": len(numbers),
        "first": study.items.filter(pk__in=numbers[:5]).order_by("pk"),
        "cost": cost,
        "facts": facts,
        "form": form,
    }
    return render(request, "correcting/many.html", context)


def _act(
    request: HttpRequest, study: Study, action: str, numbers: list[int], form: forms.Form
) -> str | Job | None:
    if action != "edit":
        return correct_items(study, action, numbers, signed_in(request), confirmed=True)
    if not form.is_valid():
        return None
    values = {form.cleaned_data["column"]: form.cleaned_data["value"]}
    return _edit(request, study, numbers, values, form)


def _chosen(request: HttpRequest, study: Study) -> list[int]:
    if request.GET.get("which") == "all":
        filters = ItemFilterForm(request.GET)
        return select(study, every=True, **filters.cleaned_data) if filters.is_valid() else []
    ticked = [int(n) for n in request.GET.getlist("item") if n.isdecimal() and len(n) < 16]
    return sorted(correctable(study).filter(pk__in=ticked).values_list("pk", flat=True))
