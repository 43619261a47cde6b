"""Adding items."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import connection, transaction

from annotation.actions.against import note_against
from annotation.files.rows import to_json
from annotation.files.writing import batched
from annotation.models import Study
from annotation.models.items import FRESH
from annotation.queue import sql
from annotation.queue.recount import first_slots
from annotation.tasks.base import Answer, Data, Task


@dataclass(slots=True)
class NewItem:
    key: str
    data: Mapping[str, Any]
    """The task's fields, already cleaned."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    cluster: str = ""
    """By default, a digest of what the task says that a cluster shares."""
    generation: Mapping[str, Any] | None = None
    check_answer: Answer | None = None
    """Makes it a hidden check."""
    target: int | None = None
    """By default, the study's votes per item."""
    set_aside: bool = False
    old_version: bool = False


COLUMNS = (
    "key",
    "kind",
    "cluster",
    "bot",
    "data",
    "extra",
    "generation",
    "check_answer",
    "target",
    "open_slots",
    "rank",
    "status",
)


@transaction.atomic
def add_items(study: Study, items: Iterable[NewItem]) -> None:
    """Store items. One whose key the study already has is left as it is."""
    for chunk in batched((item_row(study, item) for item in items), 5000):
        insert_rows(study, chunk)
    study.touch()


def insert_rows(study: Study, rows: Sequence[Sequence[Any]]) -> list[int]:
    """Store what `item_row` made, perhaps before the transaction. Returns the new rows' ids."""
    added = _insert(study, [row[:-1] for row in rows])
    note_against(study, (row[-1] for row in rows))
    return added


def _insert(study: Study, rows: Sequence[Sequence[Any]]) -> list[int]:
    start = f"""INSERT INTO annotation_item
                    (study_id, turn, counted, reviewed, {", ".join(COLUMNS)})"""
    same = f"{study.pk:d}, {FRESH}, 0, false"
    end = "ON CONFLICT (study_id, key) DO NOTHING"
    if connection.vendor == "postgresql":
        # One statement with one parameter is much quicker than a statement a row.
        added = sql.rows(
            f"""{start} SELECT {same}, r->>0, r->>1, r->>2, r->>3, (r->>4)::jsonb,
                    (r->>5)::jsonb, NULLIF(r->>6, '')::jsonb, NULLIF(r->>7, '')::jsonb,
                    (r->>8)::int, (r->>9)::int, (r->>10)::bigint, r->>11
                FROM jsonb_array_elements(%s::jsonb) r {end} RETURNING id""",
            [sql.json(rows)],
            bulk=True,
        )
        return [pk for (pk,) in added]
    values = "%s, %s, %s, %s, %s, %s, NULLIF(%s, ''), NULLIF(%s, ''), %s, %s, %s, %s"
    return sql.insert_many("annotation_item", f"{start} VALUES ({same}, {values}) {end}", rows)


def item_row(study: Study, item: NewItem) -> tuple[Any, ...]:
    """The values of COLUMNS, and then what it is judged against."""
    task = study.task_type
    kind, target = kind_of(task, item), 0
    if kind == "item":
        target = study.votes_per_item if item.target is None else item.target
    return (
        item.key,
        kind,
        item.cluster or cluster_of(task, item.data),
        item.data.get("bot") or "",
        to_json(item.data).decode(),
        to_json(item.extra).decode() if item.extra else "{}",
        # Empty stands for NULL, since the sqlite3 module is slow to bind None.
        "" if item.generation is None else sql.json(item.generation),
        "" if item.check_answer is None else sql.json(item.check_answer),
        target,
        first_slots(study, target),
        own_rank(study, item.key),
        kind if kind == "set_aside" else "open",
        task.judged_against(item.data),
    )


def kind_of(task: Task, item: NewItem) -> str:
    if item.check_answer is not None:
        return "check"
    if item.old_version:
        return "replaced"
    if task.awaits_answer(item.data):
        return "question"
    return "set_aside" if item.set_aside else "item"


def cluster_of(task: Task, data: Data) -> str:
    text = task.cluster(data).casefold().strip()
    is_tidy = "  " not in text and text.isprintable()  # Splitting a long context is slow.
    return _digest(text if is_tidy else " ".join(text.split())).hex()


def own_rank(study: Study, key: str) -> int:
    """An item's place in the study's seeded order, until a sample moves it to its cluster's."""
    return 1 + (int.from_bytes(_digest(f"{study.seed} {key}")) >> 2)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=8).digest()
