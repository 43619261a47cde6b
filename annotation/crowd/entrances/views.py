"""Where the shared links lead, and the owner's page for them."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotation.access import signed_in, study_view
from annotation.crowd.entrances.actions import (
    TurnedAwayError,
    admit,
    check_door,
    link_of,
    set_entrance,
)
from annotation.crowd.prolific.arrival import arrive
from annotation.identity import annotator_of, enter
from annotation.models import Entrance, Role, Study
from annotation.pages.helpers import errors_to, site_address

MAX_WORKER_ID = 100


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
    """Takes a place only on a click, since mail and chat programs fetch the links that they see."""
    entrance = _entrance(key, Entrance.Kind.OPEN)
    if entrance is None:
        return _bad_link(request)
    if annotator_of(request, entrance.study.slug):
        return redirect("annotate", entrance.study.slug)
    try:
        check_door(entrance)
        if request.method != "POST":
            return render(request, "crowd/welcome.html", {"study": entrance.study})
        worker = request.GET.get("worker", "").strip()
        if len(worker) > MAX_WORKER_ID or not worker.isprintable():
            raise TurnedAwayError("The worker id in this link is not valid.", 400)
        return enter(entrance.study, admit(entrance, worker).token)
    except TurnedAwayError as why:
        return _turn_away(request, entrance, why)


@never_cache
def from_prolific(request: HttpRequest, key: str) -> HttpResponse:
    entrance = _entrance(key, Entrance.Kind.PROLIFIC)
    if entrance is None:
        return _bad_link(request)
    given = (request.GET.get(name, "") for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"))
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
