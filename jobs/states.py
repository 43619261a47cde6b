"""Every change of a job's status.

queued → running → done, failed or cancelled. A job that splits goes running → split → queued, and
a crash or a shutdown takes it running → queued. Each change locks the job's parent first, so a
family changes one step at a time and cannot deadlock.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce, Greatest, Least, Now
from django.utils import timezone

from jobs.models import STOPPED, Job, Status
from jobs.registry import known_work

MAX_SETBACKS = 3


def held(job: Job) -> QuerySet[Job]:
    """The fence: this job's row, for as long as the worker that claimed it still holds it."""
    return Job.objects.filter(pk=job.pk, status=Status.RUNNING, worker_id=job.worker_id)


@contextmanager
def _locked(job: Job) -> Iterator[Job | None]:
    """Yields the job's present row, or None if its worker has lost it."""
    with transaction.atomic():
        Job.objects.select_for_update(no_key=True).filter(pk=job.parent_id or job.pk).first()
        yield held(job).select_for_update(no_key=True).first()


def claim(pk: int, worker_id: UUID) -> Job | None:
    mine = Job.objects.filter(pk=pk, status=Status.RUNNING, worker_id=worker_id)
    Job.objects.filter(pk=pk, status=Status.QUEUED).update(
        status=Status.RUNNING,
        worker_id=worker_id,
        attempts=F("attempts") + 1,
        started_at=Coalesce("started_at", Now()),
        paced_at=None,
    )
    return mine.first()


def finish(job: Job, result: dict[str, Any]) -> None:
    with _locked(job) as row:
        if row:
            _end(row, Status.DONE, result=result, done=F("total"), checkpoint=None)


def fail(job: Job, error: str) -> None:
    with _locked(job) as row:
        if row:
            _end(row, Status.FAILED, error=error.replace("\0", ""))


def release(job: Job, setback: str = "") -> None:
    """Takes an unfinished job from its worker. `setback` says what went wrong, if anything did."""
    with _locked(job) as row:
        if row is None:
            return
        setbacks = row.setbacks + bool(setback)
        if row.cancel_requested:
            _end(row, Status.CANCELLED)
        elif row.in_command:
            _end(row, Status.FAILED if setback else Status.CANCELLED, error=setback)
        elif setbacks >= MAX_SETBACKS:
            _end(row, Status.FAILED, error=f"Gave up after {setbacks} attempts. {setback}")
        else:
            _queue(held(row), setbacks=setbacks)


def split(job: Job, chunks: list[Job]) -> None:
    with _locked(job) as row:
        if row is None:
            return
        if row.cancel_requested:
            _end(row, Status.CANCELLED)
            return
        total = sum(chunk.size for chunk in chunks)
        held(row).update(worker_id=None, total=total, done=0, setbacks=0, **_splitting(0))
        Job.objects.bulk_create(chunks)


def cancel(job: Job) -> None:
    with transaction.atomic():
        row = Job.objects.select_for_update(no_key=True).get(pk=job.pk)
        if row.active:
            Job.objects.filter(pk=row.pk).update(cancel_requested=True)
            _stop(Job.objects.filter(Q(pk=row.pk) | Q(parent=row)))
            _settle(row.pk)
            _tell_if_stopped(row.pk)


def resume(job: Job) -> None:
    with transaction.atomic():
        row = Job.objects.select_for_update(no_key=True).get(pk=job.pk)
        if not row.resumable:
            return
        this = Job.objects.filter(pk=row.pk)
        this.update(result={})
        Job.objects.filter(Q(pk=row.pk) | Q(parent=row)).exclude(status=Status.DONE).update(
            cancel_requested=False, in_command=False, setbacks=0, error="", finished_at=None
        )
        if row.chunks.exclude(status=Status.DONE).exists():
            this.update(**_splitting(row.done))
            _queue(row.chunks.filter(status__in=STOPPED))
        else:
            _queue(this)


def add_up_chunks(parent_id: int, **changes: Any) -> None:
    """A split job's progress is the sum of its chunks'."""
    chunks = Job.objects.filter(parent_id=parent_id)
    part = F("size") * Least("done", "total") / Greatest("total", 1)
    sums = chunks.aggregate(
        whole=Sum("size", filter=Q(status=Status.DONE), default=0),
        part=Sum(part, filter=~Q(status=Status.DONE), default=0),
    )
    done = sums["whole"] + sums["part"]
    parent = Job.objects.filter(pk=parent_id, status=Status.SPLIT)
    parent.update(done=done, **changes)
    parent.filter(paced_at=None, paced_done__lt=done).update(
        paced_at=timezone.now(), paced_done=done
    )


def _splitting(done: int) -> dict[str, Any]:
    return {"status": Status.SPLIT, "paced_at": None, "paced_done": done}


def _queue(jobs: QuerySet[Job], **changes: Any) -> None:
    jobs.update(status=Status.QUEUED, worker_id=None, sent_at=None, **changes)


def _stop(jobs: QuerySet[Job]) -> None:
    # In this order, a job that is claimed between the two statements is still flagged.
    jobs.filter(status=Status.QUEUED).update(status=Status.CANCELLED, finished_at=Now())
    jobs.filter(status=Status.RUNNING).update(cancel_requested=True)


def _end(job: Job, status: Status, **changes: Any) -> None:
    held(job).update(status=status, worker_id=None, finished_at=Now(), **changes)
    if job.parent_id:
        if status != Status.DONE:
            _stop(Job.objects.filter(parent_id=job.parent_id))
        add_up_chunks(job.parent_id)
        _settle(job.parent_id)
    if status != Status.DONE or job.parent_id:
        _tell_if_stopped(job.parent_id or job.pk)


def _tell_if_stopped(pk: int) -> None:
    job = Job.objects.filter(pk=pk, status__in=STOPPED).first()
    if job and (work := known_work(job.kind)) and work.when_stopped:
        work.when_stopped(job)


def _settle(parent_id: int) -> None:
    """Moves a split job on once the last of its chunks has ended."""
    parent = Job.objects.filter(pk=parent_id, status=Status.SPLIT)
    chunks = Job.objects.filter(parent_id=parent_id)
    if chunks.active().exists():
        return
    if failed := chunks.filter(status=Status.FAILED).order_by("finished_at").first():
        parent.update(status=Status.FAILED, error=failed.error, finished_at=Now())
    elif chunks.filter(status=Status.CANCELLED).exists() or parent.filter(cancel_requested=True):
        parent.update(status=Status.CANCELLED, finished_at=Now())
    else:
        _queue(parent)
