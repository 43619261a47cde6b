"""Finds a wanted column among a file's, by its name or its usual other names."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from analysis.errors import InputError
from annotation.files.rows import quote

USUAL_NAMES = {
    "item": ("item_id", "task", "task_id", "example_id", "instance_id", "unit", "id"),
    "annotator": (
        *("annotator_id", "worker", "worker_id", "rater", "rater_id", "coder", "judge"),
        "annotator_index",
    ),
    "label": ("labels", "vote", "rating", "annotation", "choice", "class", "category"),
    "question": ("prompt", "query", "input"),
    "gold_answers": ("gold_answer", "gold", "answers", "reference", "references", "aliases"),
    "predicted": ("prediction", "p_correct", "probability", "score"),
}


@dataclass(frozen=True)
class Wanted:
    """A column to look for. Of `other_names`, the earliest that the file has is taken."""

    name: str
    other_names: tuple[str, ...] = ()
    required: bool = True
    last: bool = False
    """It takes a column only if no other wants that one."""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.other_names)


def usual(name: str, required: bool = True) -> Wanted:
    return Wanted(name, USUAL_NAMES.get(name, ()), required)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without its letter case, spaces and punctuation: "Gold Answer" is gold_answer."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def all_names(wanted: Iterable[Wanted], mapping: Mapping[str, str] | None) -> frozenset[str]:
    """Every name that would show a row to be the header."""
    names = [name for column in wanted for name in column.names]
    return frozenset(filter(None, map(fold, [*names, *(mapping or {}).values()])))


def match_columns(
    file: str,
    columns: Sequence[str],
    wanted: Sequence[Wanted],
    mapping: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """The column for each wanted name that has one. Mapping a name to "" leaves it without."""
    mapping = mapping or {}
    known = [column.name for column in wanted]
    for name in mapping:
        if name not in known:
            raise InputError(f"Cannot map {quote(name)}: the fields are {', '.join(known)}.")
    found: dict[str, str] = {}

    def take(field: str, name: str, free: Sequence[str]) -> None:
        alike = [name] if name in free else [c for c in free if fold(c) == fold(name)]
        if len(alike) > 1:
            raise InputError(
                f"{file}: columns {list_names(alike)} could each be {field}. "
                f"Choose one with --map {field}=COLUMN."
            )
        if alike:
            found[field] = alike[0]

    for field, name in mapping.items():
        if name:
            take(field, name, columns)
    # Every field has its own name before any takes one of its other names.
    names = [(c.last, rank, c.name, name) for c in wanted for rank, name in enumerate(c.names)]
    for _, _, field, name in sorted(names, key=lambda one: one[:2]):
        if field not in found and field not in mapping:
            take(field, name, [c for c in columns if c not in found.values()])
    return found


def require_columns(
    file: str,
    columns: Sequence[str],
    wanted: Sequence[Wanted],
    found: Mapping[str, str],
    mapping: Mapping[str, str] | None = None,
) -> None:
    for column in wanted:
        asked = (mapping or {}).get(column.name)
        if column.name not in found and (column.required or asked):
            raise no_column(file, columns, column.name, asked)


def no_column(place: str, columns: Sequence[str], field: str, asked: str | None = "") -> InputError:
    return InputError(
        f"{place}: no column {quote(asked or field)}. The file has {list_names(columns)}. "
        f"Name the one that holds {field} with --map {field}=COLUMN."
    )


def list_names(names: Sequence[str]) -> str:
    more = f" and {len(names) - 20} more" if len(names) > 20 else ""
    return ", ".join(map(quote, names[:20])) + more
