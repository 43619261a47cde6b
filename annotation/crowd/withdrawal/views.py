"""The annotator's page for withdrawing, and erasure by an owner."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.crowd.pay.account import account_of
from annotation.crowd.prolific.submissions import PRESENT
from annotation.crowd.withdrawal import actions
from annotation.journey.guard import annotator_view
from annotation.journey.steps import step_of
from annotation.models import Annotator, Role, Study


@annotator_view()
def withdraw(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    if request.method == "POST" and request.POST.get("sure") == "yes":
        actions.erase(annotator)
        annotator.refresh_from_db(fields=["stage", "name"])
    account = account_of(annotator)
    context = {
        "study": annotator.study,
        "annotator": annotator,
        "answers": annotator.votes.count(),
        "account": account,
        "to_return": any(one.status in PRESENT for one in account.submissions),
        "working": step_of(annotator) == "work",
    }
    gone = annotator.stage == Annotator.Stage.WITHDRAWN
    return render(request, f"crowd/{'withdrawn' if gone else 'withdraw'}.html", context)


@require_POST
@study_view(Role.OWNER)
def erase(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    actions.erase(get_object_or_404(study.annotators, pk=pk), signed_in(request))
    messages.success(request, "Their votes and name are erased.")
    return redirect("annotators", study.slug)
