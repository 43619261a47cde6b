"""A study's report, its snapshots and downloads, and the items behind its figures."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from analysis.errors import InputError
from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to
from models_app.judges.site.automatic import keep_graded
from reports import selections, stored
from reports.downloads import FORMATS, download
from reports.failures.work import keep_grouped
from reports.models import Report
from reports.study.asked import Asked


class ShownForm(forms.Form):
    """Names the report on the page that a download or a snapshot was asked from."""

    at = forms.DateTimeField()
    name = forms.CharField(max_length=200, required=False)

    def report(self, study: Study) -> Report:
        if not self.is_valid():
            raise InputError(
                "A snapshot’s name is plain text of at most 200 characters."
                if "name" in self.errors
                else "That names no report. Ask again from this page."
            )
        return stored.as_shown(study, self.cleaned_data["at"])


def _show(request: HttpRequest, study: Study, standing: stored.Standing) -> HttpResponse:
    report = standing.report
    if report and (kind := request.GET.get("download")):
        if kind not in FORMATS:
            raise Http404("There is no such format.")
        return download(report.document, report.figures, report.file_name, kind)
    context = {
        "study": study,
        "report": report,
        "standing": standing,
        "grading": None if report and report.snapshot else keep_graded(study, signed_in(request)),
        "grouping": report and keep_grouped(report, signed_in(request)),
        "formats": FORMATS,
        "snapshots": stored.snapshots(study).order_by("-pk"),
    }
    return render(request, "reports/report.html", context)


@study_view(Role.RESEARCHER)
def report(request: HttpRequest, study: Study) -> HttpResponse:
    """A POST asks for it to be computed again at once."""
    with errors_to(request):
        if "at" in request.GET and "download" in request.GET:
            return _show(request, study, stored.Standing(ShownForm(request.GET).report(study)))
        hurry = request.method == "POST"
        standing = stored.current(study, Asked.of(request.GET), signed_in(request), hurry=hurry)
        return redirect(request.get_full_path()) if hurry else _show(request, study, standing)
    return redirect("report", study.slug)


@study_view(Role.RESEARCHER)
@require_POST
def keep(request: HttpRequest, study: Study) -> HttpResponse:
    with errors_to(request):
        form = ShownForm(request.POST)
        shown = form.report(study)
        return redirect(stored.keep_snapshot(shown, form.cleaned_data["name"], signed_in(request)))
    return redirect("report", study.slug)


@study_view(Role.RESEARCHER, write=Role.OWNER)
def snapshot(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    """A POST deletes it."""
    kept = get_object_or_404(stored.snapshots(study), pk=pk)
    if request.method == "POST":
        stored.delete_snapshot(kept, signed_in(request))
        messages.success(request, "The snapshot is deleted.")
        return redirect("report", study.slug)
    return _show(request, study, stored.Standing(kept))


@study_view(Role.RESEARCHER)
@require_safe
def answers(request: HttpRequest, study: Study, key: str, pk: int | None = None) -> HttpResponse:
    reports = (
        stored.live_reports(study) if pk is None else Report.objects.filter(study=study, pk=pk)
    )
    title, ids = selections.find(reports, key)
    page = Paginator(ids, 25).get_page(request.GET.get("page"))
    items = study.items.filter(pk__in=page.object_list).order_by("pk").prefetch_related("votes")
    context = {"study": study, "title": title, "page": page, "items": items, "snapshot": pk}
    return render(request, "reports/answers.html", context)


def focused(request: HttpRequest, standing: stored.Standing, part: str) -> dict[str, Any]:
    """What a page needs that shows one section of a report, below its warnings."""
    context: dict[str, Any] = {"standing": standing, "update_at": request.get_full_path()}
    if not (report := standing.report):
        return context
    blocks = report.document["blocks"]
    shown = [one for one in blocks if one["kind"] == "notice"]
    shown += [inner for one in blocks if one.get("id") == part for inner in one["blocks"]]
    address = report.get_absolute_url()
    at = urlencode({"at": report.computed_at.isoformat()})
    return context | {
        "report": report,
        "document": report.document | {"blocks": shown},
        "downloads": {one.title: f"{address}&{at}&download={k}" for k, one in FORMATS.items()},
    }
