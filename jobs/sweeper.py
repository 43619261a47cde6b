"""Repairs what crashes leave behind. Every worker sweeps, so there is no scheduler to run."""

from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Now

from jobs import broker, states
from jobs.models import SILENCE, Job, Status, Worker

RESEND_AFTER = timedelta(seconds=5)


def release_abandoned() -> None:
    """Queues again the jobs of workers that have gone silent."""
    alive = Worker.objects.alive().values("pk")
    for job in Job.objects.filter(status=Status.RUNNING).exclude(worker_id__in=alive):
        states.release(job, "The process that ran it stopped, perhaps for lack of memory.")
    gone = Worker.objects.filter(seen_at__lt=Now() - 10 * SILENCE)
    if gone.exists():
        gone.delete()


def resend_lost(queue: str) -> None:
    """For an idle worker to call: a job that is still queued although it is free lost its message.

    Busy workers send nothing, so messages do not pile up behind a long job.
    """
    waiting = Job.objects.filter(
        status=Status.QUEUED, queue=queue, in_command=False, sent_at__lt=Now() - RESEND_AFTER
    )
    if not waiting.exists():
        return
    with transaction.atomic():
        lost = list(waiting.select_for_update(no_key=True, skip_locked=True).order_by("pk")[:500])
        Job.objects.filter(pk__in=[job.pk for job in lost]).update(sent_at=Now())
        broker.send(lost)
