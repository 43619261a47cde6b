"""Writes what was staged into the study, without keeping voters waiting.

Where nobody can be held up, that is one transaction. Otherwise it is many short ones, and a
failure or a cancel takes back those that were committed. A job that is killed between two of
them is resumed. Nothing resumes a command, so it keeps to one transaction where it can.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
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
from annotation.queue import sql
from annotation.transfer.staging import DATA, Stage, StagedVote
from annotation.transfer.stored import stored_ids, stored_items
from annotation.transfer.undoing import undoing
from jobs.models import Worker

# Seconds that a transaction may last, and how long voters then have the database to themselves.
WHILE_VOTING, WHILE_OPEN, WHILE_QUIET = 0.01, 0.5, 5.0
PAUSE = 0.02

IN_ONE_GO = 500_000
"""Rows. While the site runs, a command with more would keep every other writer waiting too long."""

BULK = 4000
"""Rows that are enough to outdate the database's statistics."""

STEP, LONG_STEP = 200, 2000
"""Rows written between two looks at the clock: while people vote, and otherwise."""

Work = tuple[Iterator[Any], Callable[[Stage, list[Any]], None]]
"""Rows, and what writes some of them."""


def load(stage: Stage, progress: Progress, *, resumable: bool) -> None:
    work: list[Work] = [(stage.new_items(), _add_items), (stage.new_votes(), _add_votes)]
    with sql.large_cache():
        try:
            _in_turns(stage, work, progress, resumable)
        except BaseException:
            _in_turns(stage, undoing(stage), silent, resumable)
            raise


def _in_turns(stage: Stage, work: Sequence[Work], progress: Progress, resumable: bool) -> None:
    waiting, done, analyzed = list(work), 0, 0
    while waiting:
        seconds = _seconds_allowed(stage, resumable)
        size = STEP if seconds <= WHILE_VOTING else LONG_STEP
        if seconds == math.inf and connection.vendor == "postgresql":
            # Each step leaves a dead version of every annotator's row until the commit.
            size = 10 * LONG_STEP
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
                grown = stage.votes.new and done >= max(BULK, 4 * analyzed)
                if grown and seconds > WHILE_VOTING:
                    analyzed = done
                    sql.analyze()
                if time.monotonic() > deadline:
                    break
            stage.study.touch()
        if waiting:
            time.sleep(PAUSE)
    if done >= BULK:
        sql.analyze()


def _seconds_allowed(stage: Stage, resumable: bool) -> float:
    """SQLite has one lock for every study. PostgreSQL locks just the items that get votes."""
    studies = Study.objects.filter(status=Study.Status.OPEN)
    if connection.vendor == "postgresql":
        studies = studies.filter(pk=stage.study.pk)
        if not (stage.votes.new and studies.exists()):
            return math.inf
    now = timezone.now()
    lately = Annotator.objects.filter(
        study__in=studies, last_seen_at__gt=now - timedelta(minutes=5)
    )
    held = Lease.objects.filter(study__in=studies, state=Lease.State.HELD, expires_at__gt=now)
    if held.exists() or lately.exists():
        return WHILE_VOTING
    brief = stage.items.new + stage.votes.new <= IN_ONE_GO
    if not resumable and (brief or not Worker.objects.alive().exists()):
        return math.inf
    return WHILE_OPEN if studies.exists() else WHILE_QUIET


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
    ids = stored_ids(study, (vote.item for vote in votes))
    if gone := [vote.item for vote in votes if vote.item not in ids]:
        raise InputError(f"Item {quote(gone[0])} was removed during the import.")
    add_votes(
        study,
        (
            NewVote(ids[v.item], v.annotator, orjson.loads(v.answer), v.seconds, v.counts, v.phase)
            for v in votes
        ),
    )
