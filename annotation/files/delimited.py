"""Reads CSV and TSV files, whatever their separator."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from annotation.files import limits
from annotation.files.formulas import is_marked, unguard
from annotation.files.rows import Row, error_at
from annotation.files.source import Text, bounded_lines
from annotation.files.tables import HEAD_ROWS, find_header, table_rows

SEPARATORS = ",;\t|"
KEPT_APOSTROPHE = (
    "whose opening apostrophe is kept as text. If this is an export of Sayso's that was saved "
    "again, the apostrophe only guarded against formulas: edit an XLSX export instead."
)
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)

# The standard limit of 131,072 refuses real cells; ours is checked where the column is known.
csv.field_size_limit(limits.ROW_CHARACTERS)


class Layout(NamedTuple):
    header_index: int
    dialect: dict[str, Any]
    guarded: bool


def read_delimited(
    text: Text, head: str, expected: Collection[str], notes: list[str] | None = None
) -> Iterator[Row]:
    if layout := _layout(text, head, expected):
        yield from table_rows(text.source, _grid(text, layout, notes), layout.header_index, notes)


def plain_columns(
    text: Text, head: str, expected: Collection[str], columns: Collection[str]
) -> dict[str, list[str]] | None:
    """Whole columns, stripped, with no work for each row. None if some row needs a closer look."""
    layout = _layout(text, head, expected)
    if layout is None:
        return None
    found: dict[str, list[str]] = {column: [] for column in columns}
    with text.open() as stream, suppress(csv.Error):
        reader = csv.reader(bounded_lines(stream, text.source), **layout.dialect)
        header = next(islice(reader, layout.header_index, None))
        while batch := list(islice(filter(None, reader), 500)):
            if len(header) < 2 or set(map(len, batch)) != {len(header)} or header in batch:
                return None
            for name, cells in zip(header, zip(*batch, strict=True), strict=True):
                joined = "\n" + "\n".join(cells)
                guards = layout.guarded and "\n'" in joined
                if len(joined) > limits.CELL_CHARACTERS or "\0" in joined or guards:
                    return None
                if name.strip() in found:
                    found[name.strip()] += map(str.strip, cells)
        return found if all(found.values()) else None
    return None


def _layout(text: Text, head: str, expected: Collection[str]) -> Layout | None:
    text.source.check_rows(text.lines - 1, "lines")
    hint = _EXCEL_HINT.match(head)
    separators = hint[1] if hint else SEPARATORS
    heads = {separator: _head(head, separator, bool(hint)) for separator in separators}
    headers = {
        separator: find_header(heads[separator], expected, text.source.header)
        for separator in separators
    }
    separator = max(separators, key=headers.__getitem__)
    header = headers[separator]
    if not header.width:
        return None
    names = next(iter(heads[separator][header.index :]), [])
    # A header typed as "a, b, c" shows that the space belongs to the separator.
    spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
    quoted = separator != "\t" or not _is_unquoted_tsv(text, header.width)
    below = [len(cells) for cells in heads[separator][header.index + 1 :] if cells]
    # Under a header of one column a comma is text, unless the rows form a table of their own.
    if header.width == 1 and header.known_names and (len(below) == 1 or len(set(below)) > 1):
        separator = "\x1f"
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    dialect = {"delimiter": separator, "skipinitialspace": spaced, "quoting": quoting}
    return Layout(header.index, dialect | {"strict": True}, is_marked(head, names))


def _head(head: str, separator: str, hinted: bool) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows += islice(csv.reader(io.StringIO(head, newline=""), delimiter=separator), HEAD_ROWS)
    return [[], *rows[1:]] if hinted else rows


def _is_unquoted_tsv(text: Text, width: int) -> bool:
    """Scripts write TSV with no quoting, where a quote that opens a cell is part of its text."""
    with text.open() as stream, suppress(csv.Error):
        for _ in csv.reader(bounded_lines(stream, text.source), delimiter="\t", strict=True):
            pass
        return False
    with text.open() as stream:
        lines = bounded_lines(stream, text.source)
        return all(line.count("\t") in (0, width - 1) for line in lines)


def _grid(text: Text, layout: Layout, notes: list[str] | None) -> Iterator[list[str]]:
    done = 0
    with text.open() as stream:
        reader = csv.reader(bounded_lines(stream, text.source), **layout.dialect)
        try:
            for cells in reader:
                done += 1
                quoted = ",'" in "," + ",".join(cells)
                bare = [unguard(cell) for cell in cells] if quoted else cells
                if quoted and bare != cells and not layout.guarded and notes is not None:
                    notes.append(f"Row {done:,} has a cell {KEPT_APOSTROPHE}")
                    notes = None  # Once is enough.
                yield bare if layout.guarded else cells
        except csv.Error as error:
            raise error_at(
                text.source.label,
                done + 1,
                "a cell opens with a quote that does not close at its end. "
                'Put quotes around the whole cell, and write each quote inside it as "".',
            ) from error
