"""The annotator's page for withdrawing, and erasure by an owner."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.crowd.withdrawal import actions
from annotation.journey.guard import annotator_view
from annotation.models import Annotator, Role, Study


@annotator_view()
def withdraw(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    if request.method == "POST" and request.POST.get("sure") == "yes":
        actions.erase(annotator)
        annotator.refresh_from_db(fields=["stage"])
    context = {"study": annotator.study, "annotator": annotator}
    return render(request, "crowd/withdraw.html", context)


@require_POST
@study_view(Role.OWNER)
def erase(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    actions.erase(get_object_or_404(study.annotators, pk=pk), signed_in(request))
    messages.success(request, "Their votes and name are erased.")
    return redirect("annotators", study.slug)
