"""Writes what was staged into the study, without keeping voters waiting.

Where nobody can be held up, that is one transaction. Otherwise it is many short ones, and a
failure or a cancel takes back those that were committed.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import Any

import orjson
from django.db import connection, transaction
from django.utils import timezone

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.actions.items import insert_rows
from annotation.actions.votes import NewVote, add_votes
from annotation.files.rows import quote
from annotation.models import Annotator, Lease, Study
from annotation.transfer.staging import DATA, Stage, StagedVote, stored_items
from annotation.transfer.undoing import undoing

# Seconds that a transaction may last, and how long voters then have the database to themselves.
WHILE_VOTING, WHILE_OPEN, WHILE_QUIET = 0.01, 0.5, 5.0
PAUSE = 0.02

STEP, LONG_STEP = 200, 2000
"""Rows written between two looks at the clock: while people vote, and otherwise."""

Work = tuple[Iterator[Any], Callable[[Stage, list[Any]], None]]
"""Rows, and what writes some of them."""


def load(stage: Stage, progress: Progress) -> None:
    work: list[Work] = [(stage.new_items(), _add_items), (stage.new_votes(), _add_votes)]
    with _large_cache():
        try:
            _in_turns(stage, work, progress)
        except BaseException:
            _in_turns(stage, undoing(stage), silent)
            raise


def _in_turns(stage: Stage, work: Sequence[Work], progress: Progress) -> None:
    waiting, done = list(work), 0
    while waiting:
        seconds = _seconds_allowed(stage)
        size = STEP if seconds <= WHILE_VOTING else LONG_STEP
        with transaction.atomic():
            deadline = time.monotonic() + seconds
            while waiting:
                rows, write = waiting[0]
                if not (step := list(islice(rows, size))):
                    del waiting[0]
                    continue
                write(stage, step)
                done += len(step)
                progress(done, stage.items.new + stage.votes.new, "Saving")
                if time.monotonic() > deadline:
                    break
            stage.study.touch()
        if waiting:
            time.sleep(PAUSE)


def _seconds_allowed(stage: Stage) -> float:
    """SQLite has one lock for every study. PostgreSQL locks just the items that get votes."""
    studies = Study.objects.filter(status=Study.Status.OPEN)
    if connection.vendor == "postgresql":
        if not (stage.votes.new and (studies := studies.filter(pk=stage.study.pk)).exists()):
            return math.inf
    elif not studies.exists():
        return WHILE_QUIET
    now = timezone.now()
    lately = Annotator.objects.filter(
        study__in=studies, last_seen_at__gt=now - timedelta(minutes=5)
    )
    held = Lease.objects.filter(study__in=studies, state=Lease.State.HELD, expires_at__gt=now)
    return WHILE_VOTING if held.exists() or lately.exists() else WHILE_OPEN


@contextmanager
def _large_cache() -> Iterator[None]:
    """Items enter the queue's index in random order, which thrashes SQLite's usual cache."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA cache_size")
        (usual,) = cursor.fetchone()
        cursor.execute("PRAGMA cache_size = -128000")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size = {usual:d}")


def _add_items(stage: Stage, rows: list[tuple[Any, ...]]) -> None:
    if insert_rows(stage.study, rows) < len(rows):
        stored = stored_items(stage.study, (row[0] for row in rows))
        for row in rows:
            if stored[row[0]].data != orjson.loads(row[DATA]):
                raise InputError(
                    f"{stage.file}: another item with the id {quote(row[0])} was added meanwhile."
                )


def _add_votes(stage: Stage, votes: list[StagedVote]) -> None:
    study = stage.study
    items = stored_items(study, (vote.item for vote in votes))
    if gone := [vote.item for vote in votes if vote.item not in items]:
        raise InputError(f"Item {quote(gone[0])} was removed during the import.")
    add_votes(
        study,
        (
            NewVote(
                items[v.item].pk, v.annotator, orjson.loads(v.answer), v.seconds, v.counts, v.phase
            )
            for v in votes
        ),
    )
