"""Lets a request into a page only if that page is the annotator's present step."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from annotation.access import View, role_in
from annotation.identity import annotator_of
from annotation.journey.steps import Step, step_of
from annotation.models import Study


def annotator_view(*steps: Step) -> Callable[[View], View]:
    """Guards a page at `annotate/<slug>/…`, and passes it the annotator in place of the slug.

    With no `steps`, the page is open at every step.
    """

    def guard(view: View) -> View:
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, slug: str) -> HttpResponseBase:
            annotator = annotator_of(request, slug)
            if annotator is None:
                study = Study.objects.filter(slug=slug).first()
                own = study if study and role_in(study, request.user) else None
                return render(request, "journey/stranger.html", {"own": own}, status=403)
            with translation.override(annotator.study.language):
                # The form may have been left open by whoever had this browser before.
                if request.POST.get("annotator", str(annotator.pk)) != str(annotator.pk):
                    why = gettext("Nothing was done: that page was somebody else’s.")
                    messages.warning(request, why)
                    return redirect("annotate", slug)
                if steps and step_of(annotator) not in steps:
                    return redirect("annotate", slug)
                return view(request, annotator)

        return guarded

    return guard
