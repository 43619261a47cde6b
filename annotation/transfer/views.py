"""The import and export pages."""

import codecs
from collections.abc import Iterator
from itertools import chain

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header

from analysis.errors import InputError
from annotation.access import has_role, signed_in, study_view
from annotation.actions.log import log
from annotation.files import limits
from annotation.files.rows import as_text
from annotation.files.writing import write_csv
from annotation.models import Item, Role, Study
from annotation.pages.helpers import errors_to, page_of
from annotation.pages.older import check_shown
from annotation.tasks.messages import text_in
from annotation.transfer import uploads
from annotation.transfer.exports import FILES, FORMATS, export, exported_votes, sent_as, why_empty
from annotation.transfer.forms import ChoicesForm, UploadForm
from annotation.transfer.preview import preview
from annotation.transfer.reverting import cost_of_undoing
from annotation.transfer.store import prediction_store
from annotation.transfer.work import import_upload, start_import, start_undo
from jobs.models import Job, Status


@study_view(Role.OWNER)
def import_page(request: HttpRequest, study: Study) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_to(form):
            upload = uploads.store(study, form.cleaned_data["file"])
            query = {"holds": form.cleaned_data["holds"]}
            return redirect(reverse("import-preview", args=[study.slug, upload], query=query))
    latest = Job.objects.in_scope(study.scope).filter(kind=import_upload.kind)[:5]
    context = {
        "study": study,
        "form": form,
        "task": study.task_type,
        "holds": request.GET.get("holds"),
        "megabytes": limits.FILE_BYTES // limits.MEGABYTE,
        "imports": [job for job in latest if job.status != Status.DONE],
        "page": page_of(request, study.imports.order_by("-pk"), 10),
    }
    return render(request, "transfer/import.html", context)


@study_view(Role.OWNER)
def template(request: HttpRequest, study: Study) -> HttpResponseBase:
    """A file to fill in, with the columns of the study's task."""
    columns = ["id", *(field.name for field in study.task_type.fields)]
    return attachment(for_excel(write_csv([], columns)), f"{study.slug}-template", "csv")


@study_view(Role.OWNER)
def preview_page(request: HttpRequest, study: Study, upload: str) -> HttpResponse:
    if not uploads.exists(study, upload):
        messages.info(request, "That upload has been imported or discarded.")
        return redirect("import", study.slug)
    action = request.POST.get("action")
    if action == "discard":
        uploads.discard(study, upload)
        return redirect("import", study.slug)
    form = ChoicesForm(study.task_type, request.POST or request.GET)
    seen = preview(study, upload, form.choices())
    if action == "import" and form.is_valid() and not seen.error:
        return redirect("job", start_import(study, upload, form.choices(), signed_in(request)).pk)
    form.offer(seen)
    header = list(dict.fromkeys(name for row in seen.rows for name in row))
    context = {
        "study": study,
        "name": uploads.file_name(upload),
        "form": form,
        "preview": seen,
        "columns": list(seen.columns.items()),
        "header": header,
        "rows": [[_shown(row.get(name)) for name in header] for row in seen.rows],
    }
    return render(request, "transfer/preview.html", context)


@study_view(Role.OWNER)
def undo_page(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    done = get_object_or_404(study.imports, pk=pk)
    cost = cost_of_undoing(done)
    facts = {"The number of votes": [cost]}
    if request.method == "POST":
        with errors_to(request):
            check_shown(request, facts)
            return redirect("job", start_undo(done, signed_in(request), confirmed=True).pk)
    context = {"study": study, "done": done, "cost": cost, "facts": facts}
    return render(request, "transfer/undo.html", context)


def _shown(value: object) -> str:
    if isinstance(value, list):
        return " · ".join(map(_shown, value)) or "(none)"
    if isinstance(value, dict) and (text := text_in(value)):
        return f"{value['role']}: {text}" if "role" in value else text
    return as_text(value)


@study_view(Role.RESEARCHER)
def export_page(request: HttpRequest, study: Study) -> HttpResponse:
    kinds = dict(study.items.values_list("kind").annotate(count=Count("*")))
    context = {
        "study": study,
        "formats": FORMATS,
        "judge": prediction_store().in_use(study),
        "item_count": sum(kinds.get(kind, 0) for kind in Item.ANSWERED),
        "question_count": kinds.get(Item.Kind.QUESTION, 0),
        "vote_count": exported_votes(study).count(),
    }
    return render(request, "transfer/export.html", context)


@study_view(Role.RESEARCHER)
def download(request: HttpRequest, study: Study, table: str) -> HttpResponseBase:
    form = request.GET.get("format", "jsonl")
    with errors_to(request):
        flags = {flag: bool(request.GET.get(flag)) for flag in ("details", "real_names")}
        pieces = export_for(request, study, table, form, **flags)
        if why := why_empty(study, table):
            raise InputError(why)
        form = sent_as(table, form)
        return attachment(
            for_excel(pieces) if form == "csv" else pieces, f"{study.slug}-{table}", form
        )
    return redirect("export", study.slug)


def export_for(
    request: HttpRequest, study: Study, table: str, form: str, *, details: bool, real_names: bool
) -> Iterator[bytes]:
    if real_names and not has_role(study, request.user, Role.OWNER):
        raise PermissionDenied("Only an owner may export annotators’ real names.")
    pieces = export(study, table, form, details=details, real_names=real_names)
    if real_names:
        log(study, signed_in(request), f"exported the {table} with annotators’ real names")
    return pieces


def for_excel(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Excel reads a CSV file as UTF-8 only after a byte-order mark, which scripts trip over."""
    return chain([codecs.BOM_UTF8], pieces)


def attachment(pieces: Iterator[bytes], name: str, form: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{name}.{FILES[form].suffix}")
    return StreamingHttpResponse(
        pieces,
        content_type=FILES[form].media_type,
        headers={"Content-Disposition": disposition, "Cache-Control": "private, no-store"},
    )
