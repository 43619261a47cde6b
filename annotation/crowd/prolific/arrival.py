"""Letting in someone whom Prolific sends."""

from django.db import transaction
from django.utils.translation import gettext, gettext_lazy

from analysis.errors import InputError
from annotation.actions.annotators import Invitation, readmit
from annotation.crowd.prolific.client import Prolific, RefusedError, has_token
from annotation.crowd.prolific.publishing import REMOTE_ID
from annotation.crowd.prolific.record import note_facts
from annotation.crowd.prolific.work import follow_if_due
from annotation.crowd.shared_links.actions import TurnedAwayError, admit, check_door
from annotation.models import Annotator, Entrance, ProlificStudy, Submission

_NOT_YOURS = gettext_lazy("Prolific does not know this visit. Open the study again from Prolific.")
_NO_ANSWER = gettext_lazy("We could not reach Prolific.")


def arrive(entrance: Entrance, participant: str, study_id: str, session: str) -> Invitation:
    """The same visit, in any browser, leads to the same annotator.

    With a token, Prolific is asked whether the visit is real. Without one the parameters prove
    nothing, so the link's cap and rate apply, and a participant gets one visit.
    """
    if not all(REMOTE_ID.fullmatch(one) for one in (participant, study_id, session)):
        raise TurnedAwayError(
            gettext("This link lacks your Prolific id. Open it from Prolific."), 400
        )
    study = entrance.study
    known = study.submissions.filter(remote_id=session, annotator__isnull=False).first()
    if known and known.annotator:
        if known.participant != participant:
            raise TurnedAwayError(_NOT_YOURS)
        return readmit(known.annotator)

    if verified := has_token():
        _catch_up(entrance)
    check_door(entrance)
    if verified:
        _verify(entrance, participant, study_id, session)
    with transaction.atomic():
        Entrance.objects.select_for_update().get(pk=entrance.pk)
        theirs = Annotator.objects.filter(study=study, submissions__participant=participant)
        if before := (
            theirs if verified else theirs.filter(submissions__remote_id=session)
        ).first():
            Annotator.objects.filter(pk=before.pk).update(finished_at=None)
            invitation = readmit(before)
        elif theirs.exists():
            raise TurnedAwayError(gettext("You have taken part in this study already."))
        else:
            invitation = admit(entrance, participant, vouched_for=verified)
        Submission.objects.update_or_create(
            study=study,
            remote_id=session,
            defaults={"participant": participant, "annotator": invitation.annotator},
        )
    follow_if_due(study)
    return invitation


def _catch_up(entrance: Entrance) -> None:
    """The first participant can be the first news that the study is published."""
    if record := ProlificStudy.objects.filter(study=entrance.study).exclude(terms=None).first():
        try:
            note_facts(record, Prolific(patient=False).study(record.remote_id))
        except InputError:
            raise TurnedAwayError(_NO_ANSWER, 503, passing=True) from None
        entrance.refresh_from_db()


def _verify(entrance: Entrance, participant: str, study_id: str, session: str) -> None:
    record = ProlificStudy.objects.filter(study=entrance.study).first()
    try:
        remote = Prolific(patient=False).submission(session)
    except InputError as error:
        if isinstance(error, RefusedError) and error.status in (400, 403, 404):
            raise TurnedAwayError(_NOT_YOURS) from None
        raise TurnedAwayError(_NO_ANSWER, 503, passing=True) from None
    ours = record.remote_id if record else study_id
    if remote.get("participant") != participant or not remote.get("study_id") == study_id == ours:
        raise TurnedAwayError(_NOT_YOURS)
    if remote.get("status") not in ("RESERVED", "ACTIVE"):
        raise TurnedAwayError(gettext("Your place in this study has ended on Prolific."))
