"""Writes what was staged into the study, without keeping voters waiting.

Where nobody can be held up, that is one transaction. Otherwise it is many short ones, and a
failure or a cancel takes back those that were committed. A job that is killed between two of
them is resumed. Nothing resumes a command, so it keeps to one transaction where it can.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import timedelta
from itertools import islice
from typing import Any

import orjson
from django.db import connection, transaction
from django.utils import timezone

from analysis.errors import InputError
from analysis.progress import Progress
from annotation.actions.items import NewItem, insert_rows
from annotation.actions.votes import NewVote, add_votes
from annotation.correcting import versions
from annotation.files.rows import quote
from annotation.models import Annotator, Lease, Study
from annotation.queue import sql
from annotation.queue.releasing import release_unwanted
from annotation.transfer.adjudications import Decision, add_decisions
from annotation.transfer.journal import Journal, Kind
from annotation.transfer.staging import DATA, Stage, StagedVote
from annotation.transfer.stored import stored_ids, stored_items
from annotation.transfer.undoing import take_back
from annotation.transfer.updating import digest
from jobs.models import Worker

# Seconds that a transaction may last, and how long voters may then have the database to themselves.
WHILE_VOTING, WHILE_OPEN, WHILE_QUIET = 0.01, 0.5, 5.0
PAUSE, LOOKS = 0.02, 20

IN_ONE_GO = 500_000
"""Rows. While the site runs, a command with more would keep every other writer waiting too long."""

BULK = 4000
"""Rows that are enough to outdate the database's statistics."""

STEP, LONG_STEP = 200, 2000
"""Rows written between two looks at the clock: while people vote, and otherwise."""

USUAL_BYTES = 2000
"""Longer items are written in fewer rows to a step, which bounds its time and memory."""

Work = tuple[Iterator[Any], Callable[[Stage, Journal, list[Any]], None]]
"""Rows, and what writes some of them."""


def load(stage: Stage, journal: Journal, progress: Progress, summary: str) -> None:
    # Long items are few, so their index is small, and their text would only fill the cache.
    are_long = stage.items.new and stage.mean_item_bytes() > USUAL_BYTES
    with sql.large_cache(32) if are_long else sql.large_cache():
        try:
            _in_turns(stage, journal, progress, summary)
        except BaseException:
            if journal.steps.exists():
                journal.say(take_back(journal))
            raise
    if stage.updated:
        release_unwanted(stage.study)


def _in_turns(stage: Stage, journal: Journal, progress: Progress, summary: str) -> None:
    waiting: list[Work] = [
        (stage.new_items(), _add_items),
        (stage.updates(), _update_items),
        (stage.new_votes(), _add_votes),
        (iter(stage.decisions.items()), _add_decisions),
    ]
    done = analyzed = 0
    while waiting:
        seconds = _seconds_allowed(stage, journal.resumable)
        size = STEP if seconds <= WHILE_VOTING else LONG_STEP
        if seconds == math.inf and connection.vendor == "postgresql":
            # Each step leaves a dead version of every annotator's row until the commit.
            size = 10 * LONG_STEP
        if stage.items.new > done and (length := stage.mean_item_bytes()) > USUAL_BYTES:
            size = max(1, min(size, LONG_STEP) * USUAL_BYTES // length)
        with transaction.atomic():
            deadline = time.monotonic() + seconds
            while waiting:
                rows, write = waiting[0]
                # An update holds each item twice over, and its journal keeps the old one.
                most = min(size, STEP) if write is _update_items else size
                if not (step := list(islice(rows, most))):
                    del waiting[0]
                    continue
                write(stage, journal, step)
                done += len(step)
                progress(done, stage.size, "Saving")
                grown = stage.votes.new and done >= max(BULK, 4 * analyzed)
                if grown and seconds > WHILE_VOTING:
                    analyzed = done
                    sql.analyze()
                if time.monotonic() > deadline:
                    break
            if not waiting:
                journal.finish(stage.file, summary)
            stage.study.touch()
            journal.hold()
        if waiting:
            _make_way()
    if done >= BULK:
        sql.analyze()


def _make_way() -> None:
    """Pauses for as long as others write, where the database can tell."""
    others_write = getattr(connection, "others_write", None)
    for _ in range(LOOKS if others_write else 1):
        time.sleep(PAUSE / LOOKS if others_write else PAUSE)
        if others_write and not others_write():
            break


def _seconds_allowed(stage: Stage, resumable: bool) -> float:
    """SQLite has one lock for every study. PostgreSQL locks just the items that change."""
    studies = Study.objects.filter(status=Study.Status.OPEN)
    if connection.vendor == "postgresql":
        studies = studies.filter(pk=stage.study.pk)
        if not (stage.size > stage.items.new and studies.exists()):
            return math.inf
    now = timezone.now()
    lately = Annotator.objects.filter(
        study__in=studies, last_seen_at__gt=now - timedelta(minutes=5)
    )
    held = Lease.objects.filter(study__in=studies, state=Lease.State.HELD, expires_at__gt=now)
    if held.exists() or lately.exists():
        return WHILE_VOTING
    brief = stage.size <= IN_ONE_GO
    if not resumable and (brief or not Worker.objects.alive().exists()):
        return math.inf
    return WHILE_OPEN if studies.exists() else WHILE_QUIET


def _add_items(stage: Stage, journal: Journal, rows: list[tuple[Any, ...]]) -> None:
    added = insert_rows(stage.study, rows)
    if len(added) < len(rows):
        stored = stored_items(stage.study, (row[0] for row in rows))
        for row in rows:
            if row[0] in stored and stored[row[0]].data != orjson.loads(row[DATA]):
                raise InputError(
                    f"{stage.file}: another item with the id {quote(row[0])} was added meanwhile."
                )
        journal.rely_on(Kind.ITEMS, {item.pk for item in stored.values()})
        added += insert_rows(stage.study, rows)  # Any that were taken back just before.
    journal.record(Kind.ITEMS, added)


def _update_items(stage: Stage, journal: Journal, items: list[NewItem]) -> None:
    before = versions.store(stage.study, items)
    record = [(asdict(old), digest(new)) for old, new in zip(before, items, strict=True)]
    journal.record(Kind.UPDATES, [], before=record)


def _add_decisions(stage: Stage, journal: Journal, staged: list[tuple[str, Decision]]) -> None:
    ids = stored_ids(stage.study, (key for key, _ in staged))
    if decisions := {ids[key]: decision for key, decision in staged if key in ids}:
        journal.record(Kind.DECISIONS, add_decisions(stage.study, decisions))


def _add_votes(stage: Stage, journal: Journal, staged: list[StagedVote]) -> None:
    study = stage.study
    ids = stored_ids(study, (vote.item for vote in staged))
    if gone := [vote.item for vote in staged if vote.item not in ids]:
        raise InputError(f"Item {quote(gone[0])} was removed during the import.")
    if stage.simulated and not study.simulated:
        study.simulated = True
        study.save(update_fields=["simulated"])
        journal.record(Kind.SIMULATED, [])
    votes = [
        NewVote(
            ids[v.item],
            v.annotator,
            orjson.loads(v.answer),
            v.seconds,
            v.counts,
            v.phase,
            orjson.loads(v.marks) if v.marks else None,
            v.comment,
        )
        for v in staged
    ]
    added = add_votes(study, votes)
    journal.record(Kind.VOTES, added.ids, added.raised)
    if len(added.ids) < len(votes):
        journal.rely_on(Kind.VOTES, set(added.there))
        added = add_votes(study, votes)  # Any that were taken back just before.
        journal.record(Kind.VOTES, added.ids, added.raised)
