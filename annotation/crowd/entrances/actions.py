"""Setting up a shared link, and letting people in by it."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from analysis.errors import InputError
from annotation.actions.annotators import Invitation
from annotation.actions.log import log
from annotation.models import Annotator, Entrance, Item, Lease, Study
from annotation.tokens import new_token

PROLIFIC_QUERY = (
    "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
)
PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"


class TurnedAwayError(Exception):
    """Why somebody cannot come in, in words for them, with an HTTP status."""

    def __init__(self, message: str, status: int = 403, *, passing: bool = False) -> None:
        super().__init__(message)
        self.status, self.passing = status, passing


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
        raise TurnedAwayError("This study takes no more people.")
    if study.status != Study.Status.OPEN:
        raise TurnedAwayError("This study is not open just now.", passing=True)
    held = study.leases.filter(state=Lease.State.HELD, item__kind=Item.Kind.ITEM)
    if not study.items.filter(open_slots__gt=0).exists() and not held.exists():
        raise TurnedAwayError("Every item in this study has been judged.")


@transaction.atomic
def admit(entrance: Entrance, name: str = "", *, vouched_for: bool = False) -> Invitation:
    """A new annotator. The cap and the rate do not hold back someone that Prolific vouches for."""
    Entrance.objects.select_for_update().get(pk=entrance.pk)
    study = entrance.study
    arrived = study.annotators.filter(origin=entrance.kind)
    if not vouched_for:
        if arrived.count() >= entrance.cap:
            raise TurnedAwayError("All the places in this study are taken.")
        recent = arrived.filter(created_at__gt=timezone.now() - timedelta(minutes=1))
        if recent.count() >= entrance.per_minute:
            raise TurnedAwayError("Many people are arriving at once.", 429, passing=True)
    if name and study.annotators.filter(Q(name=name) | Q(name_digest=study.digest(name))).exists():
        raise TurnedAwayError("You have started this study already. Go on in that browser.")
    token, digest = new_token()
    on_prolific = entrance.kind == Entrance.Kind.PROLIFIC
    annotator = Annotator.objects.create(
        study=study,
        name=name or "guest-" + get_random_string(8, "abcdefghjkmnpqrstuvwxyz23456789"),
        origin=entrance.kind,
        token_digest=digest,
        return_url=PROLIFIC_RETURN if on_prolific else entrance.return_url,
    )
    return Invitation(annotator, token)
