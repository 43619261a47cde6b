"""Moves an annotator from one stage to the next. Repeating a step changes nothing."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from analysis.errors import InputError
from annotation.actions.annotators import Invitation, readmit
from annotation.crowd.prolific.submissions import check_place
from annotation.crowd.shared_links.actions import return_address
from annotation.journey import onboarding
from annotation.journey.steps import share_of, skipped_too_many
from annotation.models import Annotator, Study
from annotation.queue.leasing import Batch, next_batch, prospect_of
from annotation.queue.releasing import lock_annotator, release

Stage = Annotator.Stage


@transaction.atomic
def enrol_member(study: Study, user: User) -> Invitation:
    """A team member's own annotator, with a token for this browser."""
    name = user.get_username()
    while study.annotators.filter(name=name).exclude(user=user).exists():
        name += " (team)"
    annotator, _ = Annotator.objects.get_or_create(
        study=study, user=user, defaults={"name": name, "origin": Annotator.Origin.MEMBER}
    )
    return readmit(annotator)


def may_return(annotator: Annotator) -> bool:
    """A crowd platform has closed the submission of whoever left with a code."""
    return not return_address(annotator) and annotator.study.status != Study.Status.CLOSED


@transaction.atomic
def answer_consent(annotator: Annotator, agrees: bool) -> None:
    _lock(annotator)
    if annotator.stage == Stage.NEW or (
        annotator.stage == Stage.DECLINED and may_return(annotator)
    ):
        annotator.stage = Stage.CONSENTED if agrees else Stage.DECLINED
        annotator.consented_at = timezone.now() if agrees else None
        annotator.save(update_fields=["stage", "consented_at"])


@transaction.atomic
def take_test(annotator: Annotator, answers: Any, attempt: int, edition: str) -> None:
    """Grade attempt number `attempt`, counted from 1. Sent twice, it is graded once."""
    _lock(annotator)
    if annotator.consented_at is None and annotator.stage != Stage.QUALIFIED:
        raise InputError(gettext("Consent comes first."))
    attempts = annotator.onboarding_attempts
    if annotator.stage != Stage.CONSENTED or attempt <= len(attempts):
        return
    if edition != onboarding.edition(annotator.study):
        raise InputError(
            gettext("The test was changed while you took it. That attempt does not count.")
        )
    misses = onboarding.grade(annotator.study, answers)
    attempts.append({"edition": edition, "answers": answers, "missed": [m.number for m in misses]})
    if not misses:
        annotator.stage = Stage.QUALIFIED
    elif len(attempts) >= onboarding.ATTEMPTS:
        annotator.stage = Stage.FAILED
    annotator.save(update_fields=["stage", "onboarding_attempts"])


def finish(annotator: Annotator) -> bool:
    """Return what the annotator holds, and say whether their visit has ended."""
    if annotator.stage != Stage.QUALIFIED:
        raise InputError(gettext("Consent and the onboarding test come first."))
    check_place(annotator)
    if may_finish(annotator):
        # Being excluded takes no pay away, and adds none for the items that it spares them.
        in_full = _did_share(annotator) or not annotator.excluded
        Annotator.objects.filter(pk=annotator.pk, finished_at=None).update(
            finished_at=timezone.now(),
            reward_promised=in_full and annotator.origin == Annotator.Origin.PROLIFIC,
        )
    release(annotator)
    annotator.refresh_from_db(fields=["finished_at", "reward_promised"])
    return annotator.finished_at is not None


def may_finish(annotator: Annotator) -> bool:
    """Whether Finish would end their visit. If not, it is a break."""
    return _did_share(annotator) or _ran_out_of_work(annotator)


def _did_share(annotator: Annotator) -> bool:
    return annotator.votes_cast >= share_of(annotator) or annotator.reward_promised


def _ran_out_of_work(annotator: Annotator) -> bool:
    """Whether they did all that the study had for them. A pause is not the end of its work."""
    if skipped_too_many(annotator):
        return False
    waits = annotator.study.status in (Study.Status.PAUSED, Study.Status.DRAFT)
    return (annotator.excluded or not waits) and prospect_of(annotator) != "free"


def resume(annotator: Annotator) -> None:
    if may_return(annotator):
        annotator.finished_at = None
        annotator.save(update_fields=["finished_at"])


def has_more_work(annotator: Annotator) -> bool:
    return prospect_of(annotator) in ("free", "skipped")


def work_after_finish(annotator: Annotator, wanted: bool) -> Batch:
    """Asking for work takes a Finish back, where there is work and they may return to it."""
    if not has_more_work(annotator):
        return Batch(reason="finished")
    if not (wanted and may_return(annotator)):
        return Batch(reason="left")
    resume(annotator)
    return next_batch(annotator)


def _lock(annotator: Annotator) -> None:
    lock_annotator(annotator)
    annotator.refresh_from_db(fields=["stage", "consented_at", "onboarding_attempts"])
