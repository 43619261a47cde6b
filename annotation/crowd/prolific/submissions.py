"""Copying what Prolific says of submissions. Whoever passes `prolific` holds the study's turn."""

from collections import Counter
from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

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
    gone = study.annotators.filter(origin=Annotator.Origin.PROLIFIC, finished_at=None)
    for annotator in gone.exclude(submissions__status__in=PRESENT).filter(
        submissions__isnull=False
    ):
        study.annotators.filter(pk=annotator.pk).update(finished_at=timezone.now())
        release(annotator)
    record.followed_at = timezone.now()
    record.save(update_fields=["followed_at"])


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
