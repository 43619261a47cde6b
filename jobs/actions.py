"""Starting, cancelling and resuming jobs: what pages, the API and commands call."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.core.serializers.json import DjangoJSONEncoder
from django.db import IntegrityError, transaction
from django.db.models import Q

from analysis.errors import InputError
from analysis.progress import Progress, silent
from jobs import states
from jobs.models import Job, Status
from jobs.registry import Work
from jobs.runner import Runner

_STARTED_HERE: ContextVar[list[int] | None] = ContextVar("started_here", default=None)


def start(
    work: Work,
    params: dict[str, Any],
    *,
    title: str,
    scope: str = "",
    user: User | AnonymousUser | None = None,
    once: bool = False,
    served: bool = False,
) -> Job:
    """Queues a job. With `once`, an unfinished job with the same params is returned instead.

    A `served` job only waits on another machine, so it has a queue where it does not stand behind
    an hour of training.
    """
    job = _new(work, params, title, scope, user)
    here = _STARTED_HERE.get()
    job.in_command = here is not None
    if served:
        job.queue = "served"
    if once:
        same = json.dumps([work.kind, scope, params], sort_keys=True, cls=DjangoJSONEncoder)
        job.key = hashlib.sha256(same.encode()).hexdigest()
    try:
        with transaction.atomic():
            job.save()
    except IntegrityError:
        if not once:
            raise
        job = Job.objects.filter(key=job.key).latest("pk")
    if here is not None:
        here.append(job.pk)
    return job


@contextmanager
def started_here() -> Iterator[list[int]]:
    """No worker takes the jobs that are started within this. It lists them, for `carry_out`."""
    started: list[int] = []
    token = _STARTED_HERE.set(started)
    try:
        yield started
    finally:
        _STARTED_HERE.reset(token)


def run_here(
    work: Work,
    params: dict[str, Any],
    *,
    title: str,
    scope: str = "",
    user: User | AnonymousUser | None = None,
    progress: Progress = silent,
) -> Job:
    """Runs a job and its chunks in this process. Returns it done, or raises what it raised."""
    job = _new(work, params, title, scope, user)
    job.in_command = True
    job.save()
    carry_out(job, progress)
    job.refresh_from_db()
    if job.status != Status.DONE:
        raise InputError(job.error or f"{title}: the job was cancelled.")
    return job


def carry_out(job: Job, progress: Progress = silent) -> None:
    """Runs whatever is queued of a job and its chunks in this process."""
    runner = Runner()
    family = Job.objects.filter(Q(pk=job.pk) | Q(parent=job))
    try:
        with runner.present():
            while step := family.filter(status=Status.QUEUED).order_by("pk").first():
                runner.run(step.pk, _within_parent(step, progress) if step.parent_id else progress)
    except KeyboardInterrupt:
        # Stopped between two chunks, it would wait for this process for good.
        states.cancel(job)
        raise


def cancel(job: Job) -> None:
    """Stops a job at its next step, keeping what it has saved. Does nothing to an ended job."""
    if job.active and not job.cancellable:
        raise InputError("This job cannot be cancelled: stopping would leave its work half done.")
    states.cancel(job)
    job.refresh_from_db()


def resume(job: Job) -> None:
    """Queues a failed or cancelled job again, from its checkpoint. Does nothing to any other."""
    try:
        states.resume(job)
    except IntegrityError as error:
        raise InputError("The same work has been started again and is still running.") from error
    job.refresh_from_db()


def stop_all() -> None:
    """Cancels every job that may be cancelled, and queues the others again. For a restored
    database, whose jobs no worker has.
    """
    unfinished = list(Job.objects.active().filter(parent=None))
    Job.objects.filter(status=Status.RUNNING).update(status=Status.QUEUED, worker_id=None)
    Job.objects.active().update(sent_at=None)
    for job in unfinished:
        if job.cancellable:
            states.cancel(job)


def _new(
    work: Work, params: dict[str, Any], title: str, scope: str, user: User | AnonymousUser | None
) -> Job:
    owner = user if user and user.is_authenticated else None
    return Job(
        kind=work.kind, queue=work.queue, params=params, title=title, scope=scope, user=owner
    )


def _within_parent(chunk: Job, progress: Progress) -> Progress:
    assert chunk.parent is not None
    before, whole = chunk.parent.done, chunk.parent.total
    return lambda done, total, stage: progress(
        before + chunk.size * done // max(total, 1), whole, stage
    )
