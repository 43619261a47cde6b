"""Bonuses, sent at most once.

A bonus is `planned`, then committed as `sending` before the one call that pays, then `paid`.
If that call's outcome is not known, the bonus stays `sending` until Prolific lists it.
"""

import time
from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import chain, count

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analysis.errors import InputError
from analysis.progress import Progress, silent
from analysis.words import counted
from annotation.actions.log import log
from annotation.crowd.money import from_cents
from annotation.crowd.pay.account import PAID, PLANNED, SENDING, Account, accounts
from annotation.crowd.prolific.client import NoAnswerError, Prolific, RefusedError
from annotation.crowd.prolific.record import record_of, turn
from annotation.crowd.prolific.submissions import follow, fresh_accounts
from annotation.models import Bonus, ProlificStudy, Study, Submission

BATCH = 200
MAX_CENTS = 50_000
PATIENCE = timedelta(hours=1)
"""Prolific pays within minutes. A bonus that it does not list after this long was not taken."""


def bonuses_of(study: Study) -> QuerySet[Bonus]:
    return Bonus.objects.filter(submission__study=study).select_related("submission").order_by("pk")


def unplanned(everyone: Iterable[Account]) -> list[Bonus]:
    """Unsaved bonuses for earnings that no reward covers, as when someone left halfway."""
    found = []
    for account in everyone:
        if (cents := account.bonus_due_cents - account.bonus_cents(PLANNED, for_votes=True)) > 0:
            last = account.submissions[-1]
            reason = _unused(f"Earnings up to {from_cents(account.earned_cents)}", last)
            found.append(Bonus(submission=last, reason=reason, cents=cents, for_votes=True))
    return found


@transaction.atomic
def plan_owed(study: Study, user: User | None) -> None:
    _lock_plans(study)
    _plan(study, unplanned(accounts(study)), user)


@transaction.atomic
def plan_gift(
    study: Study, ids: Iterable[int] | None, cents: int, reason: str, user: User | None
) -> None:
    """For the given submissions, or every approved one. Nobody gets two for one reason."""
    _lock_plans(study)
    if not 0 < cents <= MAX_CENTS:
        raise InputError(f"A bonus must be from 0.01 to {from_cents(MAX_CENTS)}.")
    chosen = {"status": Submission.APPROVED} if ids is None else {"pk__in": list(ids)}
    have_it = study.submissions.filter(bonuses__reason=reason).values("participant")
    fresh = study.submissions.filter(**chosen).exclude(participant__in=have_it).order_by("pk")
    one_each = {one.participant: one for one in fresh}.values()
    _plan(study, [Bonus(submission=one, reason=reason, cents=cents) for one in one_each], user)


def discard_planned(study: Study, user: User | None) -> None:
    if gone := _discard(study, bonuses_of(study)):
        log(study, user, f"discarded {counted(gone, 'unsent bonus', 'unsent bonuses')}")


def send(
    study: Study, ids: Sequence[int], user: User | None, progress: Progress = silent
) -> tuple[int, list[str]]:
    """Pay those of the confirmed bonuses that are still due, and that nobody has tried to pay.

    Returns how many Prolific listed already, as it would after a backup from before their
    payment was restored, and the people whose bonus was discarded as no longer due.
    """
    planned = bonuses_of(study).filter(pk__in=ids, state=PLANNED)
    listed, not_due, refusals = 0, [], 0
    with turn(study) as prolific:
        if planned.filter(for_votes=True).exists():
            follow(study, prolific)
        while waiting := list(planned.all()):
            progress(len(ids) - len(waiting), len(ids), "Paying bonuses")
            # One line a person, so that each is checked against all that went before it.
            batch = list({one.submission.participant: one for one in waiting}.values())[:BATCH]
            people = fresh_accounts(study, prolific, [one.submission.participant for one in batch])
            rows = bonuses_of(study).filter(pk__in=[one.pk for one in batch])
            listed += rows.filter(state=PAID).count()
            stale = [
                one
                for one in batch
                if one.for_votes and one.cents > people[one.submission.participant].bonus_due_cents
            ]
            _discard(study, rows.filter(pk__in=[one.pk for one in stale]))
            not_due += [one.submission.participant for one in stale]
            try:
                _send_batch(study, prolific, list(rows.filter(state=PLANNED)), user)
            except RefusedError as error:
                refusals += 1
                if error.status != 429 or refusals == prolific.tries:
                    raise
                time.sleep(min(prolific.pause * 2**refusals, prolific.longest_wait))
        confirm(study, prolific)
    return listed, not_due


def confirm(study: Study, prolific: Prolific) -> None:
    """Mark as paid each bonus of unknown fate that Prolific now lists."""
    unsure = bonuses_of(study).filter(state=SENDING)
    if people := {bonus.submission.participant for bonus in unsure}:
        fresh_accounts(study, prolific, people)


def find_others(study: Study, prolific: Prolific) -> None:
    """Look for bonuses from Prolific's own site to those who seem owed one: a request for each."""
    owed = [one.submissions[0].participant for one in accounts(study) if one.bonus_due_cents]
    fresh_accounts(study, prolific, owed)


def declare_unpaid(study: Study, user: User | None) -> int:
    """A person's word that old unconfirmed bonuses never arrived, so that they can be sent."""
    old = bonuses_of(study).filter(state=SENDING, sent_at__lt=timezone.now() - PATIENCE)
    with turn(study, patient=False) as prolific:
        confirm(study, prolific)
        freed = Bonus.objects.filter(pk__in=old.values("pk")).update(state=PLANNED)
    if not freed:
        raise InputError("No bonus has gone unconfirmed for an hour. Prolific may yet pay it.")
    log(
        study, user, f"declared {counted(freed, 'unconfirmed bonus', 'unconfirmed bonuses')} unpaid"
    )
    return freed


def _unused(reason: str, submission: Submission) -> str:
    """A submission has one bonus for a reason, so further ones are numbered."""
    taken = {one.reason for one in submission.bonuses.all()}
    parts = (f"{reason}, part {part}" for part in count(2))
    return next(one for one in chain([reason], parts) if one not in taken)


def _lock_plans(study: Study) -> None:
    """Keeps two clicks from finding the same sum unplanned, and a sent bonus from being dropped."""
    ProlificStudy.objects.select_for_update(no_key=True).get(pk=record_of(study).pk)


@transaction.atomic
def _discard(study: Study, bonuses: QuerySet[Bonus]) -> int:
    _lock_plans(study)
    return bonuses.filter(state=PLANNED).delete()[0]


def _plan(study: Study, bonuses: list[Bonus], user: User | None) -> None:
    if not bonuses:
        raise InputError("There is nobody left to give this bonus to.")
    Bonus.objects.bulk_create(bonuses, ignore_conflicts=True)
    log(study, user, f"planned {counted(len(bonuses), 'bonus', 'bonuses')}")


def _send_batch(study: Study, prolific: Prolific, batch: list[Bonus], user: User | None) -> None:
    if not batch:
        return
    lines = [(bonus.submission.remote_id, bonus.cents) for bonus in batch]
    payment = prolific.prepare_bonuses(record_of(study).remote_id, lines)
    if round(payment["amount"]) != (ours := sum(bonus.cents for bonus in batch)):
        raise InputError(
            f"Prolific added the bonuses up to {from_cents(round(payment['amount']))}, not "
            f"{from_cents(ours)}. Nothing was paid."
        )
    rows = Bonus.objects.filter(pk__in=[bonus.pk for bonus in batch])
    with transaction.atomic(durable=True):
        _lock_plans(study)
        claimed = rows.filter(state=PLANNED).update(
            state=SENDING, payment_id=payment["id"], sent_at=timezone.now()
        )
        if claimed != len(batch):
            raise InputError("These bonuses were sent or discarded meanwhile. Look again.")
    try:
        prolific.pay_bonuses(payment["id"])
        rows.update(state=PAID)
    except RefusedError:
        rows.filter(state=SENDING).update(state=PLANNED)
        raise
    except NoAnswerError:
        pass  # They stay as sent until Prolific lists them.
    log(study, user, f"sent {counted(len(batch), 'bonus', 'bonuses')}, {from_cents(ours)} in all")
