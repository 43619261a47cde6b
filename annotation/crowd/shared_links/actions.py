"""Setting up a shared link, and letting people in by it."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext

from analysis.errors import InputError
from annotation.actions.annotators import Invitation, readmit
from annotation.actions.log import log
from annotation.models import Annotator, Entrance, Item, Lease, Study
from annotation.names import is_taken, name_digest

PROLIFIC_QUERY = (
    "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
)
PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"


class TurnedAwayError(Exception):
    """Why somebody cannot come in, in words for them, with an HTTP status."""

    def __init__(
        self,
        message: str | Promise,
        status: int = 403,
        *,
        passing: bool = False,
        started: bool = False,
    ) -> None:
        super().__init__(str(message))
        self.status, self.passing, self.started = status, passing, started


def set_entrance(study: Study, kind: str, user: User | None, **settings: Any) -> Entrance:
    """Make the study's link of this kind, or change it."""
    entrance = study.entrances.filter(kind=kind).first()
    if entrance is None:
        entrance = Entrance(study=study, kind=kind)
        if kind == Entrance.Kind.PROLIFIC:
            # Prolific sends people in a rush, and has its own count of places.
            entrance.cap, entrance.per_minute = 1000, 300
    for name, value in settings.items():
        setattr(entrance, name, value)
    try:
        entrance.full_clean()
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    entrance.save()
    state = "on" if entrance.active else "off"
    log(study, user, f"set the {kind} link {state}, for at most {entrance.cap} people")
    return entrance


def link_of(entrance: Entrance, site: str) -> str:
    if entrance.kind == Entrance.Kind.PROLIFIC:
        return site + reverse("from-prolific", args=[entrance.key]) + PROLIFIC_QUERY
    return site + reverse("open-link", args=[entrance.key])


def check_door(entrance: Entrance) -> None:
    """Raises TurnedAwayError if a newcomer has no business going through consent and the test."""
    study = entrance.study
    if not entrance.active or study.status == Study.Status.CLOSED:
        raise TurnedAwayError(gettext("This study takes no more people."))
    if study.status != Study.Status.OPEN:
        raise TurnedAwayError(gettext("This study is not open just now."), passing=True)
    held = study.leases.filter(state=Lease.State.HELD, item__kind=Item.Kind.ITEM)
    if not study.items.filter(open_slots__gt=0).exists() and not held.exists():
        if not study.items.filter(kind=Item.Kind.ITEM).exists():
            raise TurnedAwayError(gettext("This study has no items yet."), passing=True)
        raise TurnedAwayError(gettext("Every item in this study has been judged."))


def check_cap(entrance: Entrance) -> None:
    if entrance.study.annotators.filter(origin=entrance.kind).count() >= entrance.cap:
        raise TurnedAwayError(gettext("All the places in this study are taken."))


@transaction.atomic
def admit(entrance: Entrance, name: str, *, vouched_for: bool = False) -> Invitation:
    """A new annotator. The cap and the rate do not hold back someone that Prolific vouches for."""
    lock(entrance)
    study = entrance.study
    if is_taken(study, name):
        raise TurnedAwayError(gettext("You have started this study already."), started=True)
    if not vouched_for:
        check_cap(entrance)
        arrived = study.annotators.filter(origin=entrance.kind)
        recent = arrived.filter(created_at__gt=timezone.now() - timedelta(minutes=1))
        if recent.count() >= entrance.per_minute:
            raise TurnedAwayError(gettext("Many people are arriving at once."), 429, passing=True)
    annotator = Annotator.objects.create(
        study=study,
        name=name,
        name_digest=name_digest(study, name),
        origin=entrance.kind,
    )
    return readmit(annotator)


def lock(entrance: Entrance) -> None:
    """Makes arrivals take turns, until the transaction ends."""
    Entrance.objects.select_for_update().get(pk=entrance.pk)


def return_address(annotator: Annotator) -> str:
    """Where their crowd platform takes the code, which is written as `{code}`; or nothing."""
    if annotator.origin == Annotator.Origin.PROLIFIC:
        return PROLIFIC_RETURN
    entrance = annotator.study.entrances.filter(kind=annotator.origin).first()
    return entrance.return_url if entrance else ""
