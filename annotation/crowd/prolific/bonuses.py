"""Bonuses, sent at most once.

A bonus is `planned`, then committed as `sending` before the one call that pays, then `paid`.
If that call's outcome is not known, the bonus stays `sending` until Prolific lists it.
"""

import time
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analysis.errors import InputError
from analysis.progress import Progress, silent
from analysis.words import counted
from annotation.actions.log import log
from annotation.crowd.money import from_cents
from annotation.crowd.pay.ledger import ledger
from annotation.crowd.prolific.client import NoAnswerError, Prolific, RefusedError
from annotation.crowd.prolific.publishing import record_of
from annotation.crowd.prolific.submissions import follow
from annotation.models import Bonus, ProlificStudy, Study, Submission

BATCH = 200
MAX_CENTS = 50_000
PATIENCE = timedelta(hours=1)
"""Prolific pays within minutes. A bonus that it does not list after this long was not taken."""


def bonuses_of(study: Study) -> QuerySet[Bonus]:
    return Bonus.objects.filter(submission__study=study).select_related("submission").order_by("pk")


def owed_for_votes(study: Study) -> list[Bonus]:
    """Unsaved bonuses for earnings that no reward covers, as when someone left halfway."""
    return [
        Bonus(
            submission=entry.submissions[-1],
            reason=f"Earnings up to {from_cents(entry.earned_cents)}",
            cents=entry.owed_cents,
            for_votes=True,
        )
        for entry in ledger(study)
        if entry.submissions and entry.owed_cents
    ]


@transaction.atomic
def plan_owed(study: Study, user: User | None) -> None:
    # The lock keeps two clicks from both finding the same sum unpaid.
    ProlificStudy.objects.select_for_update().filter(pk=record_of(study).pk).get()
    _plan(study, owed_for_votes(study), user)


@transaction.atomic
def plan_gift(
    study: Study, ids: Iterable[int] | None, cents: int, reason: str, user: User | None
) -> None:
    """For the given submissions, or every approved one. Nobody gets two for one reason."""
    record_of(study)
    if not 0 < cents <= MAX_CENTS:
        raise InputError(f"A bonus must be from 0.01 to {from_cents(MAX_CENTS)}.")
    chosen = {"status": Submission.APPROVED} if ids is None else {"pk__in": list(ids)}
    fresh = study.submissions.filter(**chosen).exclude(bonuses__reason=reason)
    _plan(study, [Bonus(submission=one, reason=reason, cents=cents) for one in fresh], user)


def discard_planned(study: Study, user: User | None) -> None:
    with transaction.atomic():
        planned = Bonus.objects.select_for_update().filter(state=Bonus.State.PLANNED)
        ids = list(planned.filter(submission__in=study.submissions.all()).values_list("pk"))
        Bonus.objects.filter(pk__in=[pk for (pk,) in ids]).delete()
    log(study, user, f"discarded {counted(len(ids), 'unsent bonus', 'unsent bonuses')}")


def send(study: Study, ids: Sequence[int], user: User | None, progress: Progress = silent) -> int:
    """Pay those of the confirmed bonuses that nobody has tried to pay.

    Returns how many were left out because Prolific lists them already, as it would after a
    backup from before their payment was restored.
    """
    prolific, remote_id = Prolific(), record_of(study).remote_id
    planned = bonuses_of(study).filter(pk__in=ids, state=Bonus.State.PLANNED)
    _check_still_owed(study, planned)
    listed = _settle_listed(prolific, planned)
    refusals = 0
    while waiting := list(planned.all()):
        progress(len(ids) - len(waiting), len(ids), "Paying bonuses")
        # One line a submission, so that each amount shows by itself when it has to be confirmed.
        batch = list({bonus.submission_id: bonus for bonus in waiting}.values())[:BATCH]
        try:
            _send_batch(prolific, remote_id, batch)
        except RefusedError as error:
            refusals += 1
            if error.status != 429 or refusals == prolific.tries:
                raise
            time.sleep(prolific.pause * 2**refusals)
        else:
            total = from_cents(sum(bonus.cents for bonus in batch))
            log(study, user, f"sent {counted(len(batch), 'bonus', 'bonuses')}, {total} in all")
    return listed


def confirm(study: Study) -> None:
    """Mark as paid each bonus of unknown fate that Prolific now lists."""
    _settle_listed(Prolific(), bonuses_of(study).filter(state=Bonus.State.SENDING))


def declare_unpaid(study: Study, user: User | None) -> int:
    """A person's word that old unconfirmed bonuses never arrived, so that they can be sent."""
    confirm(study)
    old = bonuses_of(study).filter(state=Bonus.State.SENDING, sent_at__lt=timezone.now() - PATIENCE)
    freed = Bonus.objects.filter(pk__in=old.values("pk"), state=Bonus.State.SENDING).update(
        state=Bonus.State.PLANNED
    )
    if not freed:
        raise InputError("No bonus has gone unconfirmed for an hour. Prolific may yet pay it.")
    log(
        study, user, f"declared {counted(freed, 'unconfirmed bonus', 'unconfirmed bonuses')} unpaid"
    )
    return freed


def _check_still_owed(study: Study, planned: QuerySet[Bonus]) -> None:
    """Someone who timed out can be approved after all, and the reward then covers their work."""
    owed_to = set(planned.filter(for_votes=True).values_list("submission", flat=True))
    if not owed_to:
        return
    follow(study)
    for entry in ledger(study):
        theirs = [one for one in entry.submissions if one.pk in owed_to]
        undecided = any(one.status not in Submission.FINAL for one in entry.submissions)
        if theirs and (undecided or entry.reward_cents + entry.settled_cents > entry.earned_cents):
            raise InputError(
                f"The submission of {theirs[0].participant} has changed since its bonus was "
                "planned. Nothing was paid. Discard the bonuses, and plan them again."
            )


def _settle_listed(prolific: Prolific, bonuses: QuerySet[Bonus]) -> int:
    """A bonus is paid if its submission lists that amount more often than others explain."""
    settled = 0
    for bonus in bonuses.all():
        listed = prolific.submission(bonus.submission.remote_id).get("bonus_payments") or []
        alike = bonus.submission.bonuses.filter(cents=bonus.cents)
        others = alike.exclude(state__in=[Bonus.State.PLANNED, bonus.state]).count()
        if [round(cents) for cents in listed].count(bonus.cents) > others:
            settled += Bonus.objects.filter(pk=bonus.pk).update(state=Bonus.State.PAID)
    return settled


def _plan(study: Study, bonuses: list[Bonus], user: User | None) -> None:
    if not bonuses:
        raise InputError("There is nobody left to give this bonus to.")
    Bonus.objects.bulk_create(bonuses, ignore_conflicts=True)
    log(study, user, f"planned {counted(len(bonuses), 'bonus', 'bonuses')}")


def _send_batch(prolific: Prolific, study_id: str, batch: list[Bonus]) -> None:
    payment = prolific.prepare_bonuses(study_id, [(b.submission.remote_id, b.cents) for b in batch])
    if round(payment["amount"]) != (ours := sum(bonus.cents for bonus in batch)):
        raise InputError(
            f"Prolific added the bonuses up to {from_cents(round(payment['amount']))}, not "
            f"{from_cents(ours)}. Nothing was paid."
        )
    rows = Bonus.objects.filter(pk__in=[bonus.pk for bonus in batch])
    with transaction.atomic(durable=True):
        claimed = rows.filter(state=Bonus.State.PLANNED).update(
            state=Bonus.State.SENDING, payment_id=payment["id"], sent_at=timezone.now()
        )
        if claimed != len(batch):
            raise InputError("These bonuses were sent or discarded meanwhile. Look again.")
    try:
        prolific.pay_bonuses(payment["id"])
    except RefusedError:
        rows.filter(state=Bonus.State.SENDING).update(state=Bonus.State.PLANNED)
        raise
    except NoAnswerError:
        return
    rows.update(state=Bonus.State.PAID)
