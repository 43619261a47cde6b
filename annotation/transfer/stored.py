"""Looks a study's items up by the user's ids, a batch at a time."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from orjson import loads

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


def _by_key(study: Study, keys: Iterable[str], columns: str) -> list[tuple[Any, ...]]:
    keys = list(set(keys))
    return sql.rows(
        f"SELECT {columns} FROM annotation_item WHERE study_id = %s AND key IN ({sql.marks(keys)})",
        [study.pk, *keys],
    )
