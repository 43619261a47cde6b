"""Takes a vote. It is committed, and so on disk, before this returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import orjson
from django.db import transaction
from django.utils import timezone

from analysis.errors import InputError
from annotation.models import Annotator, EarlierVote, Study, Vote
from annotation.queue import sql
from annotation.queue.opaque import shuffle_seed
from annotation.queue.recount import recount
from annotation.tasks.base import Answer


class NotTheirsError(InputError):
    """The item was never given to this annotator."""

    def __init__(self) -> None:
        super().__init__("There is no such item among those given to you.")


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
) -> Receipt:
    """Store a first vote or a correction. A repeat, or a lower revision, changes nothing."""
    study, now = annotator.study, sql.moment(timezone.now())
    [(votes_cast, stage)] = sql.rows(
        """UPDATE annotation_annotator SET last_seen_at = %s WHERE id = %s
           RETURNING votes_cast, stage""",
        [now, annotator.pk],
    )
    found = sql.rows(
        f"SELECT data FROM annotation_item WHERE id = %s AND study_id = %s {sql.locking()}",
        [item_id, study.pk],
    )
    lease = sql.rows(
        "DELETE FROM annotation_lease WHERE item_id = %s AND annotator_id = %s RETURNING phase",
        [item_id, annotator.pk],
    )
    stored = sql.rows(
        """SELECT id, phase FROM annotation_vote WHERE item_id = %s AND annotator_id = %s
           ORDER BY id DESC""",
        [item_id, annotator.pk],
    )
    if not found or not (lease or stored) or stage != Annotator.Stage.QUALIFIED:
        raise NotTheirsError

    data, task = orjson.loads(found[0][0]), study.task_type
    cleaned = task.restore(task.clean_answer(answer, data), data, shuffle_seed(annotator, item_id))
    phase = lease[0][0] if lease else stored[0][1]
    earlier = [vote_id for vote_id, its_phase in stored if its_phase == phase]
    if earlier:
        revision = _correct(study, Vote.objects.get(pk=earlier[0]), cleaned, revision)
    else:
        revision, votes_cast = revision or 0, votes_cast + 1
        barred = "after_close" if study.status == Study.Status.CLOSED else ""
        sql.rows(
            """INSERT INTO annotation_vote
                   (study_id, item_id, annotator_id, phase, answer, revision, guidelines_version,
                    seconds, barred, standing, created_at, updated_at)
               VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, 'surplus', %s, %s)""",
            [
                *(study.pk, item_id, annotator.pk, phase, sql.json(cleaned), revision),
                *(study.guidelines_version, seconds, barred, now, now),
            ],
        )
        sql.rows(
            "UPDATE annotation_annotator SET votes_cast = %s WHERE id = %s",
            [votes_cast, annotator.pk],
        )
    recount(study, [item_id])
    return Receipt(revision, votes_cast)


def _correct(study: Study, vote: Vote, answer: Answer, revision: int | None) -> int:
    if revision is not None and revision < vote.revision:
        return vote.revision
    if answer != vote.answer:
        if study.status == Study.Status.CLOSED:
            raise ClosedError("The study has closed, so this vote can no longer be changed.")
        EarlierVote.objects.create(
            vote=vote,
            answer=vote.answer,
            revision=vote.revision,
            guidelines_version=vote.guidelines_version,
        )
        vote.answer, vote.updated_at = answer, timezone.now()
        vote.guidelines_version = study.guidelines_version
        vote.revision += 1
    if revision is not None:
        vote.revision = revision
    vote.save()
    return vote.revision
