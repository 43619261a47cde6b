"""Following Prolific's submissions, approving them, and asking for returns."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from analysis.errors import InputError
from analysis.progress import Progress, silent
from analysis.words import counted
from annotation.actions.log import log
from annotation.crowd.prolific.client import Prolific, RefusedError
from annotation.crowd.prolific.publishing import note_facts, record_of
from annotation.models import Annotator, Study, Submission
from annotation.queue.releasing import release

PRESENT = ("RESERVED", "ACTIVE", "UNKNOWN", "PROCESSING")


def follow(study: Study) -> None:
    """Copy Prolific's submissions, and return what was held by those who have left."""
    record, prolific = record_of(study), Prolific()
    note_facts(record, prolific.study(record.remote_id))
    listed = [
        Submission(
            study=study,
            remote_id=row["id"],
            participant=row["participant_id"],
            status=row["status"],
            code=row.get("study_code") or "",
            started_at=row.get("started_at"),
            completed_at=row.get("completed_at"),
            return_requested=bool(row.get("return_requested")),
        )
        for row in prolific.submissions(record.remote_id)
    ]
    Submission.objects.bulk_create(
        listed,
        batch_size=200,
        update_conflicts=True,
        unique_fields=["study", "remote_id"],
        update_fields=["status", "code", "started_at", "completed_at"],
    )
    # Also asked for on Prolific's own site, or by a code. Never unset: the list may lag behind.
    asked = [one.remote_id for one in listed if one.return_requested]
    study.submissions.filter(remote_id__in=asked).update(return_requested=True)
    gone = study.annotators.filter(origin=Annotator.Origin.PROLIFIC, finished_at=None)
    for annotator in gone.exclude(submissions__status__in=PRESENT).filter(
        submissions__isnull=False
    ):
        study.annotators.filter(pk=annotator.pk).update(finished_at=timezone.now())
        release(annotator)
    record.followed_at = timezone.now()
    record.save(update_fields=["followed_at"])


def approvable(study: Study) -> QuerySet[Submission]:
    """Awaiting review from people who did what was asked, as this site saw it.

    Excluded annotators are among them: not counting votes is no ground for not paying.
    Whoever has a bonus for their votes is not, since the reward would pay for them again.
    """
    return (
        study.submissions.filter(
            status=Submission.AWAITING,
            return_requested=False,
            annotator__stage=Annotator.Stage.QUALIFIED,
            code__in=[study.completion_code, study.no_work_code],
        )
        .exclude(bonuses__for_votes=True)
        .order_by("pk")
    )


def approve(
    study: Study, ids: Iterable[int], user: User | None, progress: Progress = silent
) -> tuple[int, list[str]]:
    """Returns how many were approved, and the participants whom Prolific would not approve.

    Approving pays the reward. Prolific does that once, however often it is asked.
    """
    waiting = list(study.submissions.filter(pk__in=list(ids), status=Submission.AWAITING))
    prolific, approved, refused = Prolific(), 0, []
    try:
        for done, submission in enumerate(waiting):
            progress(done, len(waiting), "Approving")
            try:
                prolific.approve(submission.remote_id)
            except RefusedError as error:
                if error.status not in (400, 404):
                    raise
                refused.append(submission.participant)
            else:
                approved += 1
                study.submissions.filter(pk=submission.pk).update(status=Submission.APPROVED)
    finally:
        if approved:
            log(study, user, f"approved {counted(approved, 'Prolific submission')}")
    return approved, refused


def request_return(submission: Submission, reason: str, user: User | None) -> None:
    """Messages the participant, once."""
    if not reason.strip():
        raise InputError("Give the participant a reason.")
    prolific, row = Prolific(patient=False), Submission.objects.filter(pk=submission.pk)
    if not row.filter(return_requested=False).update(return_requested=True):
        return
    try:
        prolific.request_return(submission.remote_id, reason.strip())
    except RefusedError:
        row.update(return_requested=False)
        raise
    log(submission.study, user, f"asked for the return of submission {submission.remote_id}")
