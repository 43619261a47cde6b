"""The owner's live page, and the payment sheet."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from annotation.access import study_view
from annotation.crowd.pay.ledger import payment_sheet
from annotation.crowd.pay.pace import pace_of
from annotation.crowd.prolific.work import follow_if_due
from annotation.models import Feedback, Role, Study


@study_view(Role.OWNER)
def live(request: HttpRequest, study: Study) -> HttpResponse:
    follow_if_due(study)
    feedback = Feedback.objects.filter(annotator__study=study).select_related("annotator")
    context = {"study": study, "pace": pace_of(study), "feedback": feedback.order_by("-pk")[:200]}
    return render(request, "crowd/live.html", context)


@study_view(Role.OWNER)
def payments(request: HttpRequest, study: Study) -> HttpResponse:
    name = content_disposition_header(True, f"{study.slug}-payments.csv")
    return HttpResponse(
        payment_sheet(study), "text/csv; charset=utf-8", headers={"Content-Disposition": name}
    )
