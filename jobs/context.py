"""What a job's function is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils import timezone

from analysis.progress import Progress, silent
from jobs import states
from jobs.models import Job
from jobs.registry import Result, Work


class Stop(BaseException):
    """Unwinds a job that was cancelled or taken away. `except Exception` does not swallow it."""


class Split(BaseException):
    """Unwinds a job that hands its work to chunks."""

    def __init__(self, chunks: list[Job]) -> None:
        self.chunks = chunks


@dataclass
class JobContext:
    job: Job
    watcher: Progress = silent
    # Whether a pulse thread calls `sync`. Without one, `progress` does.
    pulsed: bool = False
    stopping: bool = False
    _reported: dict[str, Any] = field(default_factory=dict)
    _stored: dict[str, Any] = field(default_factory=dict)

    @property
    def params(self) -> dict[str, Any]:
        params: dict[str, Any] = self.job.params
        return params

    @property
    def checkpoint(self) -> Any:
        """What `save` last committed, in this attempt or an earlier one. At first, None."""
        return self.job.checkpoint

    def progress(self, done: int, total: int, stage: str) -> None:
        """Cheap enough to call for every row, from any thread. Raises `Stop` on a cancel."""
        last = self._reported
        report = last | {"done": int(done), "total": int(total), "stage": stage}
        if stage != last.get("stage") or done < last["done"]:
            report |= {"paced_at": None, "paced_done": int(done)}
        elif last["paced_at"] is None and done > last["paced_done"]:
            report |= {"paced_at": timezone.now(), "paced_done": int(done)}
        self._reported = report
        self.watcher(done, total, stage)
        if not self.pulsed:
            self.sync()
        if self.stopping:
            raise Stop

    def save(self, checkpoint: Any) -> None:
        """Records how far the work is. Call it in the transaction that writes that work.

        If the job was given to another worker meanwhile, it raises `Stop`, which rolls that
        transaction back: no batch is ever written twice.
        """
        if not states.held(self.job).update(checkpoint=checkpoint, setbacks=0):
            raise Stop
        self.job.checkpoint = checkpoint

    def hold(self) -> None:
        """The fence of `save`, for a transaction that needs no checkpoint."""
        if not states.held(self.job).select_for_update(no_key=True).values_list("pk"):
            raise Stop

    def say(self, message: str) -> None:
        """Leaves a message on the job's page, for a job that is about to end without a result."""
        states.held(self.job).update(result={"message": message})

    def split(
        self, work: Work, parts: Sequence[dict[str, Any]], sizes: Sequence[int] | None = None
    ) -> list[Result]:
        """Runs `work` once for each of `parts`, on as many workers as there are.

        The first call does not return: it frees this worker. When every chunk is done, the job
        runs again from the top and the call returns their results in order, whatever `parts`
        is by then. `sizes` weighs the chunks in the job's progress. A job splits at most once.
        """
        job = self.job
        if job.parent_id:
            raise ValueError("A chunk cannot split.")
        results = list(job.chunks.order_by("pk").values_list("result", flat=True))
        if results or not parts:
            return results
        inherited = ("title", "scope", "user_id", "queue", "in_command")
        shared = {name: getattr(job, name) for name in inherited}
        raise Split(
            [
                Job(parent=job, kind=work.kind, params=part, size=size, **shared)
                for part, size in zip(parts, sizes or [1] * len(parts), strict=True)
            ]
        )

    def sync(self) -> None:
        """Stores the latest progress, and learns whether to stop."""
        row = states.held(self.job)
        if not row.filter(cancel_requested=False).exists():
            self.stopping = True
        report = self._reported
        if report is self._stored or not report:
            return
        with transaction.atomic():
            # The job's own transaction may hold its row for long, and the pulse must not wait.
            if not row.select_for_update(no_key=True, skip_locked=True).values_list("pk"):
                return
            row.update(**report)
        self._stored = report
        if self.job.parent_id:
            states.add_up_chunks(self.job.parent_id, stage=report["stage"])
