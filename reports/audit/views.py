"""The audit's pages."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from annotation.access import has_role, may_create_studies, signed_in
from annotation.models import Role
from annotation.pages.helpers import errors_to, page_of
from models_app.bots.site.forms import SUGGESTED
from reports.audit.actions import (
    USUAL_SAMPLE,
    audits_of,
    delete_audit,
    most_questions,
    send_to_people,
    start_audit,
)
from reports.audit.answers import Row, answers_of, outcome
from reports.audit.document import answers_table, audit_document, audit_json
from reports.audit.forms import AuditForm, SampleForm, facts_from
from reports.downloads import download
from reports.models import Audit

FACETS = ("tone", "verdict", "topic")


@login_required
def audits(request: HttpRequest) -> HttpResponse:
    user = auditor(request)
    form = AuditForm(user, *((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        with errors_to(form):
            asked = form.cleaned_data
            facts, source = facts_from(asked["file"], form.plan(), asked["limit"])
            return redirect(start_audit(form.plan(), facts, source, asked["endpoint"], user))
    page = page_of(request, audits_of(user).order_by("-pk"), 20)
    return render(request, "audit/list.html", {"form": form, "page": page, "models": SUGGESTED})


@login_required
def report(request: HttpRequest, pk: int) -> HttpResponse:
    user = auditor(request)
    audit = get_object_or_404(audits_of(user), pk=pk)
    if not audit.finished_at:
        return render(request, "audit/report.html", {"audit": audit, "job": audit.job})
    form = SampleForm(
        request.POST if request.method == "POST" else None,
        initial={"size": min(USUAL_SAMPLE, most_questions(audit)), "slug": _stem(audit)},
    )
    if form.is_valid():
        with errors_to(form):
            study = send_to_people(audit, user=user, **form.cleaned_data)
            messages.success(request, "The sample is drawn and the study is open. Add annotators.")
            return redirect("annotators", study.slug)
    context = {
        "audit": audit,
        "document": audit_document(audit, audit_json(audit)),
        "form": form,
        "on_team": audit.live_study and has_role(audit.live_study, user, Role.RESEARCHER),
    }
    return render(request, "audit/report.html", context)


@login_required
def answers(request: HttpRequest, pk: int, key: str = "") -> HttpResponse:
    """Those behind a figure of the study's report, or with a `topic`, `tone` and `verdict`."""
    audit, wanted = _finished(request, pk), request.GET
    if key and audit.live_study:
        return redirect("report-answers", audit.live_study.slug, key)

    def matches(row: Row) -> bool:
        own = (*outcome(row), row["topic"].get("predicted_topic"))
        return all(wanted.get(k, v) == v for k, v in zip(FACETS, own, strict=True))

    page = page_of(request, list(filter(matches, answers_of(audit))))
    context = {"audit": audit, "page": page, "part": answers_table(list(page))}
    return render(request, "audit/answers.html", context)


@login_required
def file(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    found = audit_json(audit := _finished(request, pk))
    return download(audit_document(audit, found), found, _stem(audit), kind)


@require_POST
@login_required
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    user = auditor(request)
    with errors_to(request):
        kept = delete_audit(get_object_or_404(audits_of(user), pk=pk), user)
        stays = "".join(f" The study {study.slug} stays, with its votes." for study in kept)
        messages.success(request, f"The audit is deleted.{stays}")
    return redirect("audit")


def auditor(request: HttpRequest) -> User:
    user = signed_in(request)
    if not may_create_studies(user):
        raise PermissionDenied("An audit runs models, so it is for those who may create studies.")
    return user


def _finished(request: HttpRequest, pk: int) -> Audit:
    return get_object_or_404(audits_of(auditor(request)).exclude(finished_at=None), pk=pk)


def _stem(audit: Audit) -> str:
    return slugify(f"audit-{audit.pk}-{audit.name}")[:50]
