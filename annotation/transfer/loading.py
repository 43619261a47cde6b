"""Writes what was staged into the study, without keeping voters waiting.

Where nobody can be held up, that is one transaction. Otherwise it is many short ones, and a
failure or a cancel takes back those that were committed.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from itertools import chain
from typing import Any

import orjson
from django.db import connection, transaction
from django.utils import timezone

from analysis.errors import InputError
from analysis.progress import Progress
from annotation.actions.items import COLUMNS, insert_rows
from annotation.actions.votes import NewVote, add_votes
from annotation.files.rows import quote
from annotation.models import Annotator, Lease, Study
from annotation.transfer.staging import Stage, StagedVote, stored_items
from annotation.transfer.undoing import undoing

STEP = 250
"""Rows written between two looks at the clock."""

# Seconds that a transaction may last, and how long voters then have the database to themselves.
WHILE_VOTING, WHILE_OPEN, WHILE_QUIET = 0.01, 0.5, 5.0
PAUSE = 0.02

Step = Callable[[], int]


def load(stage: Stage, progress: Progress) -> None:
    study, total = stage.study, stage.items.new + stage.votes.new
    steps = chain(
        (partial(_add_items, stage, rows) for rows in stage.new_items(STEP)),
        (partial(_add_votes, study, votes) for votes in stage.new_votes(STEP)),
    )
    done = 0

    def count(rows: int) -> None:
        nonlocal done
        done += rows
        progress(done, total, "Saving")

    with _large_cache():
        try:
            _in_turns(stage, steps, count)
        except BaseException:
            _in_turns(stage, undoing(stage, STEP), lambda rows: None)
            raise


def _in_turns(stage: Stage, steps: Iterable[Step], count: Callable[[int], None]) -> None:
    waiting = iter(steps)
    step = next(waiting, None)
    while step:
        seconds = _seconds_allowed(stage)
        with transaction.atomic():
            deadline = time.monotonic() + seconds
            while step:
                count(step())
                step = next(waiting, None)
                if time.monotonic() > deadline:
                    break
            stage.study.touch()
        if step:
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


def _add_items(stage: Stage, rows: list[tuple[Any, ...]]) -> int:
    if insert_rows(stage.study, rows) < len(rows):
        stored = stored_items(stage.study, (row[0] for row in rows))
        for row in rows:
            if orjson.loads(stored[row[0]].data) != orjson.loads(row[COLUMNS.index("data")]):
                raise InputError(
                    f"{stage.file}: another item with the id {quote(row[0])} was added meanwhile."
                )
    return len(rows)


def _add_votes(study: Study, votes: list[StagedVote]) -> int:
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
    return len(votes)
