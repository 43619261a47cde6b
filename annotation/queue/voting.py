"""Takes a vote. It is committed, and so on disk, before this returns."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import orjson
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, ngettext, pgettext

from analysis.errors import InputError
from annotation.models import Annotator, EarlierVote, Study, Vote
from annotation.queue import sql
from annotation.queue.opaque import shuffle_seed
from annotation.queue.recount import lock_items, recount_locked
from annotation.tasks.base import Answer
from annotation.tasks.marks import Notes, clean_notes

LONGEST_ITEM = 300
"""Seconds. Any more is taken for a break."""


class NotTheirsError(InputError):
    """The item was never given to this annotator."""

    def __init__(self) -> None:
        super().__init__(gettext("There is no such item among those given to you."))


class ClosedError(InputError):
    """A correction came after the study closed."""


@dataclass(frozen=True)
class Receipt:
    revision: int
    """The revision that is now stored."""
    votes_cast: int


@transaction.atomic
def cast_vote(
    annotator: Annotator,
    item_id: int,
    answer: Mapping[str, Any],
    revision: int | None = None,
    seconds: float | None = None,
    replaces: Collection[int] | None = None,
    marks: Any = None,
    comment: Any = None,
) -> Receipt:
    """Store a first vote or a correction. A repeat, or a lower revision, changes nothing.

    Nor does an answer whose sender says which revisions it `replaces`, where another is stored.
    """
    study, moment = annotator.study, timezone.now()
    now, shown_at = sql.moment(moment), sql.moment(moment - timedelta(seconds=seconds or 0))
    worked = round(1000 * min(seconds or 0, LONGEST_ITEM))
    # Written for a first vote that counts, which needs the fewest statements. Others amend that.
    [(votes_cast, stage)] = sql.rows(
        """UPDATE annotation_annotator SET last_seen_at = %s, votes_cast = votes_cast + 1,
               milliseconds_worked = milliseconds_worked + %s,
               first_item_at = COALESCE(first_item_at, %s)
           WHERE id = %s RETURNING votes_cast, stage""",
        [now, worked, shown_at, annotator.pk],
    )
    items = lock_items([item_id], with_data=True)
    lease = sql.rows(
        "DELETE FROM annotation_lease WHERE item_id = %s AND annotator_id = %s RETURNING phase",
        [item_id, annotator.pk],
    )
    stored = None if lease else _votes(annotator, item_id).last()
    if not (lease or stored) or stage != Annotator.Stage.QUALIFIED:
        raise NotTheirsError

    [item], task = items, study.task_type
    data = orjson.loads(item.data)
    seed = shuffle_seed(annotator, item_id)
    try:
        cleaned = task.restore(task.clean_answer(answer, data), data, seed)
        notes = clean_notes(task, data, marks, comment, seed)
    except InputError as error:
        unfit = pgettext("why an answer does not fit the questions, in English", "%(fault)s")
        raise InputError(unfit % {"fault": error}) from error
    if lease:
        [(phase,)] = lease
        barred = "after_close" if study.status == Study.Status.CLOSED else ""
        inserted = sql.rows(
            """INSERT INTO annotation_vote
                   (study_id, item_id, annotator_id, phase, answer, revision, guidelines_version,
                    seconds, barred, standing, created_at, updated_at, marks, comment)
               VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
               ON CONFLICT (item_id, annotator_id, phase) DO NOTHING RETURNING id""",
            [
                *(study.pk, item_id, annotator.pk, phase, sql.json(cleaned), revision or 0),
                *(study.guidelines_version, seconds, barred, "surplus" if barred else "counted"),
                *(now, now, sql.json(notes.marks or None), notes.comment or ""),
            ],
        )
        stored = None if inserted else _votes(annotator, item_id).get(phase=phase)
    if stored:
        revision = _correct(study, stored, cleaned, notes, revision, replaces)
        votes_cast -= 1
        Annotator.objects.filter(pk=annotator.pk).update(
            votes_cast=votes_cast, milliseconds_worked=F("milliseconds_worked") - worked
        )
    elif study.item_limit is not None and votes_cast > study.item_limit:
        # A skipped or expired item can still be answered, after another was given in its place.
        done = ngettext(
            "You have answered your share of %(count)d item.",
            "You have answered your share of %(count)d items.",
            study.item_limit,
        )
        raise InputError(done % {"count": study.item_limit})
    recount_locked(study, items)
    return Receipt(revision or 0, votes_cast)


def _votes(annotator: Annotator, item_id: int) -> QuerySet[Vote]:
    return Vote.objects.filter(item=item_id, annotator=annotator).order_by("pk")


def _correct(
    study: Study,
    vote: Vote,
    answer: Answer,
    notes: Notes,
    revision: int | None,
    replaces: Collection[int] | None,
) -> int:
    unseen = replaces is not None and vote.revision not in replaces
    if unseen or (revision is not None and revision < vote.revision):
        return vote.revision
    marks = vote.marks if notes.marks is None else notes.marks or None
    comment = vote.comment if notes.comment is None else notes.comment
    if (answer, marks, comment) != (vote.answer, vote.marks, vote.comment):
        if study.status == Study.Status.CLOSED:
            raise ClosedError(
                gettext("The study has closed, so this vote can no longer be changed.")
            )
        EarlierVote.objects.create(
            vote=vote,
            answer=vote.answer,
            marks=vote.marks,
            comment=vote.comment,
            revision=vote.revision,
            guidelines_version=vote.guidelines_version,
        )
        vote.answer, vote.marks, vote.comment = answer, marks, comment
        vote.updated_at = timezone.now()
        vote.guidelines_version = study.guidelines_version
        vote.revision += 1
    if revision is not None:
        vote.revision = revision
    vote.save()
    return vote.revision
