"""Adding votes that were not cast here: imported and simulated ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from django.db import transaction
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.models import Annotator, Study, Vote
from annotation.queue import sql
from annotation.queue.recount import recount
from annotation.tasks.base import Answer


@dataclass(frozen=True)
class NewVote:
    item_id: int
    annotator: str
    """A name. An annotator is made for it where the study has none."""
    answer: Answer
    """Already cleaned."""
    seconds: float | None = None
    counts: bool = True
    """False for a vote that did not count where it came from: it never will."""
    phase: str | None = None
    """By default, the study's."""


@transaction.atomic
def add_votes(study: Study, votes: Iterable[NewVote]) -> None:
    """Store votes, raising an item's target to hold them. One that is there is left as it is."""
    origin = Annotator.Origin.SIMULATED if study.simulated else Annotator.Origin.IMPORT
    annotators = dict(study.annotators.values_list("name", "pk"))
    now = sql.moment(timezone.now())
    remaining = iter(votes)
    while chunk := list(islice(remaining, 5000)):
        for name in dict.fromkeys(v.annotator for v in chunk if v.annotator not in annotators):
            annotators[name] = Annotator.objects.create(
                study=study, name=name, origin=origin, stage=Annotator.Stage.QUALIFIED
            ).pk
        sql.run_many(
            """INSERT INTO annotation_vote
                   (study_id, item_id, annotator_id, phase, answer, seconds, created_at,
                    updated_at, barred, revision, standing)
               VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, 0, 'surplus')
               ON CONFLICT (item_id, annotator_id, phase) DO NOTHING""",
            [
                (
                    *(study.pk, v.item_id, annotators[v.annotator], v.phase or study.phase),
                    *(sql.json(v.answer), v.seconds, now, now, "" if v.counts else "imported"),
                )
                for v in chunk
            ],
        )
        item_ids = sorted({v.item_id for v in chunk})
        _raise_targets(study, item_ids)
        recount(study, item_ids)

    cast = Vote.objects.filter(annotator=OuterRef("pk")).values("annotator").annotate(n=Count("*"))
    study.annotators.filter(origin=origin).update(
        votes_cast=Coalesce(Subquery(cast.values("n")), 0)
    )
    study.touch()


def _raise_targets(study: Study, item_ids: list[int]) -> None:
    eligible = """(SELECT COUNT(*) FROM annotation_vote v
                   JOIN annotation_annotator a ON a.id = v.annotator_id
                   WHERE v.item_id = annotation_item.id AND v.phase = %s
                     AND NOT a.excluded AND v.barred = '')"""
    sql.rows(
        f"""UPDATE annotation_item SET target = {eligible}
            WHERE id IN ({sql.marks(item_ids)}) AND kind = 'item' AND target < {eligible}""",
        [study.phase, *item_ids, study.phase],
    )
