"""The owner's live page, and the payment sheet."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotation.access import study_view
from annotation.crowd.pay.ledger import payment_rows
from annotation.crowd.pay.pace import pace_of
from annotation.crowd.prolific.work import follow_if_due
from annotation.files.writing import write_csv
from annotation.models import Feedback, Role, Study
from annotation.transfer.views import attachment, for_excel


@study_view(Role.OWNER)
def live(request: HttpRequest, study: Study) -> HttpResponse:
    follow_if_due(study)
    feedback = Feedback.objects.filter(annotator__study=study).select_related("annotator")
    context = {"study": study, "pace": pace_of(study), "feedback": feedback.order_by("-pk")[:200]}
    return render(request, "crowd/live.html", context)


@study_view(Role.OWNER)
def payments(request: HttpRequest, study: Study) -> HttpResponseBase:
    rows = payment_rows(study)
    sheet = write_csv(rows, list(rows[0]) if rows else ["name", "to_pay"])
    return attachment(for_excel(sheet), f"{study.slug}-payments", "csv")
