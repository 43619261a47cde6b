"""The page on which an annotator writes to the researchers."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy

from annotation.crowd.feedback import actions
from annotation.journey.guard import annotator_view
from annotation.models import Annotator
from annotation.pages.helpers import errors_to


class FeedbackForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("Your message"), max_length=5000, widget=forms.Textarea({"rows": 6})
    )


@annotator_view()
def feedback(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    form = FeedbackForm(request.POST or None)
    if form.is_valid():
        with errors_to(form):
            actions.leave_feedback(annotator, form.cleaned_data["text"])
            messages.success(
                request, gettext("Thank you. Your message has reached the researchers.")
            )
            return redirect("annotate", annotator.study.slug)
    context = {"study": annotator.study, "annotator": annotator, "form": form}
    return render(request, "crowd/feedback.html", context)
