"""Looks a study's items up by the user's ids, a batch at a time."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from orjson import loads

from annotation.files.items import ReadItem
from annotation.files.votes import ReadVote
from annotation.files.writing import batched
from annotation.models import Study
from annotation.queue import sql


class StoredItem(NamedTuple):
    pk: int
    kind: str
    data: dict[str, Any]
    extra: dict[str, Any]
    cluster: str
    generation: dict[str, Any] | None
    reviewed: bool


def stored_items(study: Study, keys: Iterable[str]) -> dict[str, StoredItem]:
    rows = _by_key(study, keys, "key, id, kind, data, extra, cluster, generation, reviewed")
    return {
        key: StoredItem(pk, kind, loads(data), loads(extra), cluster, loads(made or "null"), seen)
        for key, pk, kind, data, extra, cluster, made, seen in rows
    }


def stored_ids(study: Study, keys: Iterable[str]) -> dict[str, int]:
    return dict(_by_key(study, keys, "key, id"))


def under_older_ids(
    study: Study, read: Iterable[ReadItem | ReadVote]
) -> Iterator[ReadItem | ReadVote]:
    """An item that was stored under its older id keeps it, and so do the votes that follow it."""
    made = kept = ""
    for batch in batched(read, 500):
        items = [one for one in batch if isinstance(one, ReadItem) and one.older_id]
        stored = stored_items(study, (one.older_id for one in items)) if items else {}
        for one in batch:
            if isinstance(one, ReadVote):
                one.item = kept if one.item == made else one.item
            elif (old := stored.get(one.older_id)) and one.is_older_form(old.data, old.extra):
                made, kept, one.id = one.id, one.older_id, one.older_id
            yield one


def _by_key(study: Study, keys: Iterable[str], columns: str) -> list[tuple[Any, ...]]:
    keys = list(set(keys))
    return sql.rows(
        f"SELECT {columns} FROM annotation_item WHERE study_id = %s AND key IN ({sql.marks(keys)})",
        [study.pk, *keys],
    )
