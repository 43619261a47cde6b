"""Where the shared links lead, and the owner's page for them."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.views.decorators.cache import never_cache

from annotation.access import signed_in, study_view
from annotation.actions.annotators import Invitation, link_holders
from annotation.crowd.prolific.arrival import arrive
from annotation.crowd.shared_links.actions import (
    TurnedAwayError,
    check_cap,
    check_door,
    link_of,
    set_entrance,
)
from annotation.crowd.shared_links.visitors import Visitor, take_place, worker_id
from annotation.identity import annotator_of, enter, keep_secret, token_of
from annotation.journey.guard import annotator_view
from annotation.models import Annotator, Entrance, Role, Study
from annotation.models.studies import new_secret
from annotation.names import goes_by
from annotation.pages.helpers import errors_to, site_address
from annotation.pages.older import editing

BROWSER_COOKIE = "visitor"


class EntranceForm(forms.ModelForm):  # type: ignore[type-arg]
    return_url = forms.URLField(
        label="Address to return to",
        max_length=500,
        required=False,
        assume_scheme="https",
        help_text="Optional. Where the platform takes the code, written as {code}.",
    )

    class Meta:
        model = Entrance
        fields = ("active", "cap", "per_minute", "return_url")


@never_cache
def open_link(request: HttpRequest, key: str) -> HttpResponse:
    entrance = _entrance(key, Entrance.Kind.OPEN)
    if entrance is None:
        return _bad_link(request)
    # Given out with the Start button, so that every press of it comes with the same secret.
    browser = request.COOKIES.get(BROWSER_COOKIE) or new_secret()
    with translation.override(entrance.study.language):
        try:
            worker = worker_id(request.GET.get("worker", ""))
            response = _receive(request, Visitor(entrance, browser, worker))
        except TurnedAwayError as why:
            response = _turn_away(request, entrance, why)
    keep_secret(response, BROWSER_COOKIE, browser, request.path)
    return response


def _receive(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    """Takes a place only on a click, since mail and chat programs fetch the links that they see."""
    study = visitor.entrance.study
    present = annotator_of(request, study.slug)
    if present and (not visitor.worker or goes_by(present, visitor.worker)):
        return redirect("annotate", study.slug)
    if request.method == "POST":
        take_place(visitor)
    elif not visitor.has_place():
        check_door(visitor.entrance)
        check_cap(visitor.entrance)
        context = {"study": study, "worker": visitor.worker, "shared": present is not None}
        return render(request, "crowd/welcome.html", context)
    return enter(study, visitor.token)


@annotator_view()
def own_link(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    """Shows a browser the link that it came by, or was given, so that another can follow it."""
    study = annotator.study
    if not link_holders(study).filter(pk=annotator.pk).exists():
        return redirect("annotate", study.slug)
    link = site_address(request) + Invitation(annotator, token_of(request, study.slug)).path
    context = {"study": study, "annotator": annotator, "link": link}
    return render(request, "crowd/own_link.html", context)


@never_cache
def from_prolific(request: HttpRequest, key: str) -> HttpResponse:
    entrance = _entrance(key, Entrance.Kind.PROLIFIC)
    if entrance is None:
        return _bad_link(request)
    given = (request.GET.get(name, "") for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"))
    with translation.override(entrance.study.language):
        try:
            return enter(entrance.study, arrive(entrance, *given).token)
        except TurnedAwayError as why:
            return _turn_away(request, entrance, why)


@study_view(Role.OWNER)
def settings(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    entrance = study.entrances.filter(kind=kind).first()
    form = EntranceForm(request.POST or None, instance=entrance)
    if kind == Entrance.Kind.PROLIFIC:
        del form.fields["return_url"]
    editing(request, form)
    if form.is_valid():
        with errors_to(form):
            set_entrance(study, kind, signed_in(request), **form.cleaned_data)
            messages.success(request, "The link is saved.")
            return redirect(request.path)
    context = {
        "study": study,
        "kind": kind,
        "form": form,
        "link": link_of(entrance, site_address(request)) if entrance else "",
        "arrived": study.annotators.filter(origin=kind).count(),
    }
    return render(request, "crowd/entrance.html", context)


def _entrance(key: str, kind: str) -> Entrance | None:
    return Entrance.objects.select_related("study").filter(key=key, kind=kind).first()


def _bad_link(request: HttpRequest) -> HttpResponse:
    return render(request, "journey/stranger.html", {"bad_link": True}, status=404)


def _turn_away(request: HttpRequest, entrance: Entrance, why: TurnedAwayError) -> HttpResponse:
    context = {"study": entrance.study, "why": why, "kind": entrance.kind}
    response = render(request, "crowd/turned_away.html", context, status=why.status)
    if why.passing:
        response["Retry-After"] = "60"
    return response
