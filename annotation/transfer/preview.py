"""What an import would do, judged by the first rows of its file."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from analysis.errors import InputError
from annotation.files.columns import all_columns
from annotation.files.formats import Table, open_table
from annotation.files.items import ReadItem
from annotation.files.names import match_columns
from annotation.files.options import Options
from annotation.files.rows import Row, as_text
from annotation.files.votes import ReadVote, listed_votes
from annotation.models import Study
from annotation.transfer import uploads
from annotation.transfer.actions import check, read, unsplit_lists
from annotation.transfer.staging import Stage

CHECKED_ROWS = 2_000
CHECKED_CHARACTERS = 2_000_000
SHOWN_ROWS = 5


@dataclass
class Preview:
    format: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    """Each column of the file, with its first value."""
    mapping: dict[str, str] = field(default_factory=dict)
    rows: list[dict[str, Any]] = field(default_factory=list)
    """The first items or votes, as they would be stored."""
    message: str = ""
    error: str = ""


def preview(study: Study, upload: str, choices: Mapping[str, Any]) -> Preview:
    seen, options, votes = Preview(), Options.among(choices), choices["votes"]
    try:
        with uploads.opened(study, upload, choices) as source:
            table = open_table(source, study.task_type, options, votes=votes)
            seen.format = table.format
            head, whole = _head(table)
            _describe(seen, study, head, options, votes)
            read_back = list(read(study, replace(table, rows=iter(head)), options, votes=votes))
            if whole:  # The rows of one item may lie anywhere, so only a whole file can be checked.
                with closing(Stage(study, source.label, options)) as stage:
                    imported = check(stage, replace(table, rows=iter(head)), votes=votes)
                message = imported.sentence("This will add")
            else:
                start = "The first rows read well. The rest are checked before any is added."
                message = " ".join([start, *unsplit_lists(read_back, options), *table.notes])
            seen.message = uploads.without_flags(message)
            shown = [one for one in read_back if isinstance(one, ReadVote) == votes]
            seen.rows = [_record(one) for one in shown[:SHOWN_ROWS]]
    except InputError as error:
        seen.error = str(error)
    return seen


def _head(table: Table) -> tuple[list[Row], bool]:
    """The first rows, and whether they are all that there are."""
    rows, size = [], 0
    for row in islice(table.rows, CHECKED_ROWS):
        rows.append(row)
        if (size := size + len(as_text(row.values))) > CHECKED_CHARACTERS:
            break
    return rows, next(table.rows, None) is None


def _describe(seen: Preview, study: Study, head: list[Row], options: Options, votes: bool) -> None:
    for row in head[:50]:
        listed = (listed_votes(row) or []) if votes else []
        for cells in (row, *listed[:1]):
            for column, cell in cells.values.items():
                seen.columns[column] = seen.columns.get(column) or as_text(cell)[:80]
    if head:
        wanted = all_columns(study.task_type, votes)
        seen.mapping = match_columns(head[0].file, list(seen.columns), wanted, options.mapping)


def _record(one: ReadItem | ReadVote) -> dict[str, Any]:
    if isinstance(one, ReadItem):
        return {"id": one.id, **one.fields}
    return {"item": one.item, "annotator": one.annotator, **one.answer}
