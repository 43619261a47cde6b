"""Rows of a file whose ids the study already has, and what they would change."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import groupby

import orjson

from annotation.actions.items import NewItem
from annotation.correcting import versions
from annotation.files.columns import item_columns
from annotation.files.items import SET_ASIDE, ReadItem, read_name
from annotation.files.limits import ID_CHARACTERS
from annotation.files.options import Options
from annotation.files.reading import Locator
from annotation.files.rows import Row, as_text, to_json
from annotation.files.writing import batched
from annotation.models import Study
from annotation.transfer.stored import StoredItem, stored_items

LISTED_RANGES = 300


def completed(study: Study, rows: Iterable[Row], options: Options) -> Iterator[Row]:
    """Each row with the stored fields that it has no column for, so that an id and one column,
    such as the gold answers, are enough to update an item.
    """
    locate = Locator(item_columns(study.task_type), options.mapping)
    for batch in batched(rows, 200):
        located = [(row, locate(row)) for row in batch]
        keys = [read_name(row, found.get("id"), options, ID_CHARACTERS) for row, found in located]
        stored = stored_items(study, keys)
        for (row, found), key in zip(located, keys, strict=True):
            data = stored[key].data if key in stored else {}
            kept = {n: v for n, v in data.items() if n not in found and n not in options.mapping}
            yield replace(row, values=kept | row.values) if kept else row


def changed_columns(item: ReadItem, stored: StoredItem) -> dict[str, object]:
    """A table holds every value as text, and an empty cell where an item has no such column."""
    known = (stored.generation or {}) | stored.extra
    return {
        name: cell
        for name, cell in item.extra.items()
        if cell != known.get(name) and not _same_text(cell, known.get(name))
    }


def _same_text(one: object, other: object) -> bool:
    if isinstance(other, bool):  # A spreadsheet writes TRUE.
        return as_text(one).lower() == as_text(other)
    if isinstance(other, float) and as_text(one) == f"{other:.15g}":
        return True
    return as_text(one) == as_text(other)


def update_from(item: ReadItem, stored: StoredItem) -> NewItem | None:
    """The stored item with the row's values. None if they are its own."""
    old = NewItem(item.id, stored.data, stored.extra, stored.cluster, stored.generation)
    old.set_aside = stored.kind == "set_aside"
    data = dict(item.fields)
    for field in item.task.fields:
        was, now = stored.data.get(field.name), data.get(field.name)
        # Reading turns CRLF into LF, and a cell cannot tell an empty list from none.
        same = was.replace("\r\n", "\n") == now if isinstance(was, str) else False
        if same or (was == [] and now is None):
            data[field.name] = was
    changed = changed_columns(item, stored)
    extra = {
        name: cell
        for name, cell in (stored.extra | changed).items()
        if name not in data and not (name in changed and cell in (None, ""))
    }
    new = versions.corrected(item.task, old, data, extra)
    new.cluster = item.cluster_name or new.cluster
    if SET_ASIDE in item.row.values and SET_ASIDE not in item.extra:
        new.set_aside = item.set_aside
    return None if new == old else new


def digest(item: NewItem) -> str:
    return hashlib.blake2b(to_json(asdict(item), orjson.OPT_SORT_KEYS), digest_size=8).hexdigest()


def in_ranges(numbers: Sequence[int]) -> str:
    """Such as "rows 2–5, 9"."""
    ordered = sorted(set(numbers))
    runs = [[n for _, n in run] for _, run in groupby(enumerate(ordered), lambda p: p[1] - p[0])]
    listed = ", ".join(f"{r[0]}–{r[-1]}" if r[1:] else str(r[0]) for r in runs[:LISTED_RANGES])
    more = sum(map(len, runs[LISTED_RANGES:]))
    return f"{'rows' if ordered[1:] else 'row'} {listed}" + (f" and {more:,} more" if more else "")
