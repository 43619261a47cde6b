"""Takes back the part of a failed import that was already committed."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import orjson
from django.db.models import F

from annotation.models import Annotator, Item, Vote
from annotation.queue.recount import recount
from annotation.transfer.staging import DATA, Stage, StagedVote
from annotation.transfer.stored import stored_ids, stored_items


def undoing(stage: Stage) -> list[tuple[Iterator[Any], Callable[[Stage, list[Any]], None]]]:
    """Work that removes this import's rows, but for items that somebody has been given since."""
    study, floor = stage.study, stage.floor
    made = study.annotators.filter(pk__gt=floor.annotator, origin__in=Annotator.FROM_A_FILE)
    added_votes = study.votes.filter(pk__gt=floor.vote, guidelines_version=None).exists()
    added_items = study.items.filter(pk__gt=floor.item).exists()
    return [
        (stage.new_votes() if added_votes else iter(()), _remove_votes),
        (iter(made.values_list("pk", flat=True)), _remove_annotators),
        (stage.new_items() if added_items else iter(()), _remove_items),
    ]


def _remove_votes(stage: Stage, votes: list[StagedVote]) -> None:
    study = stage.study
    ids = stored_ids(study, (vote.item for vote in votes))
    staged = {(ids[v.item], v.annotator, v.phase): v for v in votes if v.item in ids}
    stored = Vote.objects.filter(item__in=ids.values(), guidelines_version=None)
    ours = [
        (pk, item_id, annotator_id, staged[item_id, name, phase].target_before)
        for pk, item_id, annotator_id, name, phase in stored.values_list(
            "pk", "item", "annotator", "annotator__name", "phase"
        )
        if pk > stage.floor.vote and (item_id, name, phase) in staged
    ]
    for pk, count in sorted(Counter(row[2] for row in ours).items()):
        Annotator.objects.filter(pk=pk, origin__in=Annotator.FROM_A_FILE).update(
            votes_cast=F("votes_cast") - count
        )
    targets = {row[1]: study.votes_per_item if row[3] is None else row[3] for row in ours}
    Vote.objects.filter(pk__in=[row[0] for row in ours]).delete()
    recount(study, targets, lambda item, votes: targets[item.id])


def _remove_annotators(stage: Stage, ids: list[int]) -> None:
    Annotator.objects.filter(pk__in=ids, votes=None).delete()


def _remove_items(stage: Stage, rows: list[tuple[Any, ...]]) -> None:
    stored = stored_items(stage.study, (row[0] for row in rows))
    ours = [
        item.pk
        for row in rows
        if (item := stored.get(row[0]))
        and item.pk > stage.floor.item
        and item.data == orjson.loads(row[DATA])
    ]
    Item.objects.filter(pk__in=ours, votes=None, leases=None).delete()
