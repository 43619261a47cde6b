"""Stores a corrected item. Votes stay with the text that their authors saw.

An item that anyone was given is never rewritten. Its row becomes an old version, under another
id, and a new row takes its id and its place in the order and in the sample. A vote on its way
therefore lands on the old version, with no check on the path of every vote.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import orjson
from django.db import transaction

from analysis.errors import InputError
from annotation.actions.against import note_against
from annotation.actions.items import NewItem, cluster_of, kind_of
from annotation.files.rows import quote, to_json
from annotation.models import Item, Lease, Study
from annotation.queue import sql
from annotation.queue.recount import recount
from annotation.queue.targets import TOUCHED, ask_for_votes, wanted_back
from annotation.tasks.base import Data, Task

Kind = Item.Kind


def seen(task: Task, data: Data) -> dict[str, Any]:
    """What annotators see of an item."""
    return {f.name: f.shown_as(data[f.name]) for f in task.fields if f.shown and data.get(f.name)}


def looks_different(task: Task, one: Data, other: Data) -> bool:
    differ = task.awaits_answer(one) != task.awaits_answer(other)
    return differ or seen(task, one) != seen(task, other)


def version_key(task: Task, key: str, data: Data) -> str:
    """An old version's id follows from its text, so a change back finds it and its votes."""
    text = to_json([key, seen(task, data)], orjson.OPT_SORT_KEYS)
    return f"{key[:470]}~{hashlib.blake2b(text, digest_size=6).hexdigest()}"


def as_stored(item: Item) -> NewItem:
    aside = item.kind == Kind.SET_ASIDE
    return NewItem(item.key, item.data, item.extra, item.cluster, item.generation, set_aside=aside)


def corrected(task: Task, old: NewItem, data: Data, extra: Mapping[str, Any]) -> NewItem:
    """The item with other values, and with what follows from them."""
    # A cluster that the file named, or that an answer has from its question, stays.
    follows = not old.generation and old.cluster == cluster_of(task, old.data)
    rewritten = any(f.generated and data.get(f.name) != old.data.get(f.name) for f in task.fields)
    return replace(
        old,
        data=data,
        extra=extra,
        cluster=cluster_of(task, data) if follows else old.cluster,
        generation=None if rewritten else old.generation,
    )


@transaction.atomic
def store(study: Study, items: Sequence[NewItem]) -> list[NewItem]:
    """Gives the items with these ids these values. Returns what each was before.

    Call `release_unwanted` once this is committed.
    """
    task = study.task_type
    keys = [key for new in items for key in (new.key, version_key(task, new.key, new.data))]
    locked = study.items.filter(key__in=keys).select_for_update(no_key=True).order_by("pk")
    rows = {row.key: row for row in locked}
    ours = Item.objects.filter(pk__in=[row.pk for row in rows.values()])
    touched = set(ours.filter(TOUCHED).values_list("pk", flat=True))
    may_return = set(wanted_back(study, ours).values_list("pk", flat=True))
    before = []
    retired, rewritten, dropped, heirs, asked = (list[Item]() for _ in range(5))
    for new in items:
        if (old := rows.get(new.key)) is None or old.kind not in Item.CURRENT:
            raise InputError(f"Item {quote(new.key)} was removed or changed meanwhile.")
        before.append(as_stored(old))
        wanted = old.target > 0 if old.kind == Kind.ITEM else old.pk in may_return
        wanted, heir = wanted or old.kind == Kind.QUESTION, old
        if looks_different(task, old.data, new.data):
            earlier = rows.get(version_key(task, new.key, new.data))
            if earlier and earlier.kind == Kind.REPLACED:
                heir = earlier
            elif old.pk in touched:
                heir = Item(study=study, kind="", target=0, open_slots=0)
            heir.rank, heir.sample_id = old.rank, old.sample_id
            heir.batch, heir.priority = old.batch, old.priority
            (rewritten if heir is old else retired if old.pk in touched else dropped).append(old)
        if heir.kind != (kind := kind_of(task, new)):
            _move(heir, kind)
            asked += [heir] if wanted else []
        heir.key, heir.data, heir.extra = new.key, new.data, new.extra
        heir.cluster, heir.generation = new.cluster, new.generation
        heir.bot = new.data.get("bot") or ""
        heirs.append(heir)

    forget_verdicts([old.pk for old in rewritten])
    Item.objects.filter(pk__in=[old.pk for old in dropped]).delete()
    _retire(study, retired)
    _save([heir for heir in heirs if heir.pk])
    Item.objects.bulk_create(heir for heir in heirs if not heir.pk)
    moved = (row for row in (*retired, *heirs) if row.pk in touched and not row.target)
    recount(study, [row.pk for row in moved])
    ask_for_votes(study, study.items.filter(pk__in=[heir.pk for heir in asked]))
    note_against(study, (task.judged_against(new.data) for new in items))
    return before


def forget_verdicts(numbers: Sequence[int]) -> None:
    """Deletes what models and reviewers said of these items."""
    for relation in Item._meta.related_objects:
        if relation.get_accessor_name() not in ("votes", "leases"):
            rows = relation.field.model._base_manager
            rows.filter(**{f"{relation.field.name}__in": numbers}).delete()
    Item.objects.filter(pk__in=numbers, reviewed=True).update(reviewed=False)


def _move(item: Item, kind: str) -> None:
    item.kind, item.label = str(kind), None
    item.status = "set_aside" if kind == Kind.SET_ASIDE else "open"
    item.target = item.counted = item.open_slots = 0


def _retire(study: Study, items: Sequence[Item]) -> None:
    keys = [version_key(study.task_type, item.key, item.data) for item in items]
    taken = set(study.items.filter(key__in=keys).values_list("key", flat=True))
    for item, key in zip(items, keys, strict=True):
        _move(item, Kind.REPLACED)
        item.key, item.sample = f"{key}-{item.pk}" if key in taken else key, None
    _save(items)
    Lease.objects.filter(item__in=items, state=Lease.State.BROKEN).update(state=Lease.State.SKIPPED)


_COUNTS = ("target", "counted", "open_slots")
_DRAW = ("rank", "sample_id", "batch", "priority")
_PLAIN = ("key", "kind", "status", "cluster", "bot", *_DRAW, *_COUNTS)
_JSON = ("data", "extra", "generation", "label")


def _save(items: Sequence[Item]) -> None:
    """`bulk_update` would spend many times as long on building its statement, under the lock."""
    columns = ", ".join(f"{name} = %s" for name in (*_PLAIN, *_JSON))
    rows = []
    for item in items:
        values = (getattr(item, name) for name in _JSON)
        texts = (None if value is None else to_json(value).decode() for value in values)
        rows.append([*(getattr(item, name) for name in _PLAIN), *texts, item.pk])
    sql.run_many(f"UPDATE annotation_item SET {columns} WHERE id = %s", rows)
