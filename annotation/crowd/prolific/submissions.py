"""Copying what Prolific says of submissions. Whoever passes `prolific` holds the study's turn."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analysis.errors import InputError
from annotation.crowd.pay.account import PAID, PLANNED, SENDING, Account, accounts
from annotation.crowd.prolific.client import Json, Prolific
from annotation.crowd.prolific.record import note_facts, record_of
from annotation.models import Annotator, Study, Submission
from annotation.queue.releasing import release

PRESENT = ("RESERVED", "ACTIVE", "UNKNOWN", "PROCESSING")
COPIED = ("status", "code", "started_at", "completed_at", "return_requested")


def follow(study: Study, prolific: Prolific) -> None:
    """Copy Prolific's list, and return what was held by those who have left."""
    record = record_of(study)
    note_facts(record, prolific.study(record.remote_id))
    rows = list(prolific.submissions(record.remote_id))
    known = {one.remote_id: one for one in study.submissions.all()}
    listed = []
    for row in rows:
        copy = Submission(study=study, remote_id=row["id"], participant=row["participant_id"])
        _copy(row, row.get("study_code"), known.get(row["id"], copy), copy)
        listed.append(copy)
    Submission.objects.bulk_create(
        listed,
        batch_size=200,
        update_conflicts=True,
        unique_fields=["study", "remote_id"],
        update_fields=COPIED,
    )
    _let_go(study.annotators.all())
    record.followed_at = timezone.now()
    record.save(update_fields=["followed_at"])


def check_place(annotator: Annotator) -> None:
    """End the visit of someone whose place has ended since Prolific was last followed.

    It waits for no turn, as it pays nothing. Where Prolific cannot say, they keep their place.
    """
    present = annotator.submissions.filter(status__in=PRESENT)
    with suppress(InputError):
        for submission in list(present):
            status = Prolific(patient=False).submission(submission.remote_id).get("status")
            if status and status not in PRESENT:
                present.filter(pk=submission.pk).update(status=status)
    _let_go(Annotator.objects.filter(pk=annotator.pk))


def _let_go(people: QuerySet[Annotator]) -> None:
    visitors = people.filter(finished_at=None, submissions__isnull=False)
    for annotator in visitors.exclude(submissions__status__in=PRESENT):
        people.filter(pk=annotator.pk).update(finished_at=timezone.now())
        release(annotator)


def fresh_accounts(
    study: Study, prolific: Prolific, participants: Collection[str]
) -> dict[str, Account]:
    """These people's accounts as Prolific has them this moment. Every payment goes by these."""
    for submission in list(study.submissions.filter(participant__in=participants)):
        remote = prolific.submission(submission.remote_id)
        _copy(remote, remote.get("entered_code"), submission, submission)
        with transaction.atomic():
            submission.other_bonus_cents = _match_bonuses(submission, remote)
            submission.save(update_fields=[*COPIED, "other_bonus_cents"])
    return {one.submissions[0].participant: one for one in accounts(study, participants)}


def _copy(remote: Json, code: str | None, before: Submission, after: Submission) -> None:
    """Prolific can lag behind what it has accepted, so neither of those steps is taken back."""
    status = remote.get("status") or "UNKNOWN"
    lags = before.status == Submission.APPROVED and status not in Submission.FINAL
    after.status = before.status if lags else status
    after.return_requested = before.return_requested or bool(remote.get("return_requested"))
    after.code = code or ""
    after.started_at, after.completed_at = remote.get("started_at"), remote.get("completed_at")


def _match_bonuses(submission: Submission, remote: Json) -> int:
    """Mark as paid the bonuses that Prolific lists. Returns the sum that none of them explains.

    A planned gift that is listed was paid before a backup was restored, or on Prolific's site.
    """
    listed = Counter(round(cents) for cents in remote.get("bonus_payments") or [])
    ours = submission.bonuses.exclude(state=PLANNED, for_votes=True).order_by("pk")
    for bonus in sorted(ours, key=lambda one: (PAID, SENDING, PLANNED).index(one.state)):
        if listed[bonus.cents]:
            listed[bonus.cents] -= 1
            if bonus.state != PAID:
                submission.bonuses.filter(pk=bonus.pk).update(state=PAID)
    return sum(listed.elements())
