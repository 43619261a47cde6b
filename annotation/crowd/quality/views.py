"""The pages of annotators' scores and of hidden checks."""

from collections.abc import Iterator

from django import forms
from django.contrib import messages
from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.actions.annotators import set_excluded
from annotation.crowd.quality.checks import checks_from_upload, remove_check
from annotation.crowd.quality.work import (
    annotator_rows,
    consensus_path,
    consensus_sheet,
    is_large,
    scores_of,
    write_consensus,
)
from annotation.models import Item, Role, Study
from annotation.pages.helpers import errors_to, page_of
from annotation.pages.older import check_shown
from annotation.transfer.views import attachment, for_excel
from jobs.actions import start


class ChecksForm(forms.Form):
    file = forms.FileField(help_text="Each row: an item’s columns, and one for each right answer.")


class ExclusionForm(forms.Form):
    reason = forms.CharField(max_length=500, required=False, help_text="For your own records.")


@study_view(Role.RESEARCHER)
def quality(request: HttpRequest, study: Study) -> HttpResponse:
    found = scores_of(study)
    rows = annotator_rows(study, found.scores) if found.scores else []
    context = {
        "study": study,
        "found": found,
        "page": page_of(request, rows, 100),
        "flagged": sum(bool(row["flags"]) for row in rows),
    }
    return render(request, "crowd/quality.html", context)


@study_view(Role.RESEARCHER, write=Role.OWNER)
def annotator(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    person, form = get_object_or_404(study.annotators, pk=pk), ExclusionForm(request.POST or None)
    facts = {
        "This annotator": "excluded" if person.excluded else "counted",
        "The reason": person.exclusion_reason,
    }
    if form.is_valid():
        with errors_to(request):
            check_shown(request, facts)
            excluded = request.POST.get("excluded") == "yes"
            set_excluded(person, excluded, form.cleaned_data["reason"], signed_in(request))
            return redirect("annotator", study.slug, pk)
    scores = scores_of(study, refresh=False).scores or {"annotators": {}}
    page = page_of(request, person.votes.select_related("item").order_by("-pk"), 25)
    for vote in page:
        vote.item.study = study
    context = {
        "study": study,
        "person": person,
        "facts": facts,
        "scores": scores["annotators"].get(str(pk)),
        "form": form,
        "page": page,
    }
    return render(request, "crowd/annotator.html", context)


@study_view(Role.RESEARCHER)
def consensus(request: HttpRequest, study: Study) -> HttpResponseBase:
    name, path = f"{study.slug}-dawid-skene", consensus_path(study)
    if "ready" in request.GET and default_storage.exists(path):
        return attachment(for_excel(_pieces(path)), name, "csv")
    if is_large(study):
        title, params, user = "Weigh the votes by Dawid-Skene", {"study": study.pk}, request.user
        job = start(write_consensus, params, title=title, scope=study.scope, user=user, once=True)
        return redirect("job", job.pk)
    with errors_to(request):
        return attachment(for_excel(consensus_sheet(study)), name, "csv")
    return redirect("quality", study.slug)


def _pieces(path: str) -> Iterator[bytes]:
    with default_storage.open(path) as file:
        yield from file.chunks()


@study_view(Role.RESEARCHER, write=Role.OWNER)
def checks(request: HttpRequest, study: Study) -> HttpResponse:
    form = ChecksForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_to(form):
            added = checks_from_upload(study, form.cleaned_data["file"], signed_in(request))
            messages.success(request, f"New checks: {added}.")
            return redirect("checks", study.slug)
    listed = study.items.filter(kind=Item.Kind.CHECK).order_by("pk").prefetch_related("votes")
    page, task = page_of(request, listed), study.task_type
    rows = [
        (check, [not task.misses(v.answer, check.check_answer) for v in check.votes.all()])
        for check in page
    ]
    context = {
        "study": study,
        "form": form,
        "page": page,
        "rows": [(check, sum(passed), len(passed)) for check, passed in rows],
    }
    return render(request, "crowd/checks.html", context)


@require_POST
@study_view(Role.OWNER)
def drop_check(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    remove_check(get_object_or_404(study.items, pk=pk, kind=Item.Kind.CHECK), signed_in(request))
    return redirect("checks", study.slug)
