"""Editing items: what the page, the API and the command call."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import InputError
from analysis.progress import Progress, silent
from analysis.words import counted
from annotation.actions.items import NewItem
from annotation.actions.log import log
from annotation.correcting import versions
from annotation.correcting.selection import (
    TURN,
    UnconfirmedError,
    correctable,
    cost_of_changing,
    in_turns,
    wait_for_models,
)
from annotation.files.items import OLD_VERSION_OF, SET_ASIDE, ItemReader
from annotation.files.options import Options
from annotation.files.records import check_value
from annotation.files.rows import Row, check_length, quote
from annotation.files.writing import batched
from annotation.models import Item, Study
from annotation.queue.releasing import release_unwanted
from annotation.tasks.base import Task


@dataclass(slots=True)
class _Typed(Row):
    """Values that somebody typed. They are read as a file's are, and have no row to name."""

    def error(self, cause: str, column: str | None = None) -> InputError:
        named = cause if not column or cause.startswith(column) else f"{column} {cause}"
        return InputError(f"Item {quote(self.file)}: {named}")


def edit_items(
    study: Study,
    numbers: Sequence[int],
    values: Mapping[str, Any],
    user: User | None = None,
    *,
    confirmed: bool = False,
    progress: Progress = silent,
) -> str:
    """Gives fields or other columns these values. An empty value takes the column away.

    Every item is checked before any is changed. Returns a sentence on the outcome.
    """
    task, visibly = study.task_type, []
    for name in values:
        if name in ("", "id", SET_ASIDE, OLD_VERSION_OF):
            raise InputError(f"{quote(name)} is not a column that can be edited.")
    for at, some in enumerate(batched(numbers, TURN)):
        progress(at * TURN, len(numbers), "Checking")
        edits = _edits(study, some, values)
        visibly += [i.pk for i, new in edits if versions.looks_different(task, i.data, new.data)]
    if visibly:
        wait_for_models(study)
    if not confirmed and (cost := cost_of_changing(visibly)):
        raise UnconfirmedError(cost)

    changed: list[str] = []
    for turn in in_turns(numbers, progress):
        with transaction.atomic():
            if edited := [new for _, new in _edits(study, turn, values)]:
                changed += (old.key for old in versions.store(study, edited))
    if not changed:
        return "Nothing has changed."
    release_unwanted(study)
    which = f"item {changed[0]}" if len(changed) == 1 else counted(len(changed), "item")
    log(study, user, f"changed {', '.join(values)} in {which}")
    return f"Changed {counted(len(changed), 'item')}."


def _edits(
    study: Study, numbers: Sequence[int], values: Mapping[str, Any]
) -> Iterator[tuple[Item, NewItem]]:
    for item in correctable(study).filter(pk__in=numbers).order_by("pk"):
        if item.kind == Item.Kind.REPLACED:
            raise InputError(f"Item {quote(item.key)} is an old version. Edit the current one.")
        if (new := _edited(study.task_type, item, values)) != versions.as_stored(item):
            yield item, new


def _edited(task: Task, item: Item, values: Mapping[str, Any]) -> NewItem:
    names = {field.name: field.name for field in task.fields}
    given = {name: value for name, value in values.items() if name in names}
    row = _Typed(dict.fromkeys(names) | item.data | given, 0, item.key)
    for name, value in values.items():
        check_value(row, name, [name, value])
        check_length(row, name, value)
    data = item.data
    if given:
        read = ItemReader(task, Options(names)).item(row, names, key=item.key).fields
        data = {name: value for name, value in data.items() if name not in given}
        data |= {name: read[name] for name in given if name in read}
    extra = dict(item.extra)
    for name, value in values.items():
        if name in names or value in (None, ""):
            extra.pop(name, None)  # Release 0.1 kept a context or sources among the other columns.
        else:
            extra[name] = value
    return versions.corrected(task, versions.as_stored(item), data, extra)
