"""Turns a grid of cells, from a CSV file or a sheet, into rows under their header."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from annotation.files import limits
from annotation.files.names import fold
from annotation.files.rows import Row, error_at, quote

HEAD_ROWS = 50
"""How far down the header is looked for."""


@dataclass(frozen=True, order=True)
class Header:
    """A guess at the header. Of two guesses the greater is the better."""

    known_names: int
    rows_that_fit: int
    width: int
    index: int


def find_header(head: Sequence[Sequence[str]], expected: Collection[str]) -> Header:
    """The row with the most expected names, or else the first that is as wide as the table."""
    filled = [sum(1 for cell in cells if cell.strip()) for cells in head]
    if not any(filled):
        return Header(0, 0, 0, 0)
    known = [len({fold(c) for c in cells if len(c) < 200}.intersection(expected)) for cells in head]
    usual_width = Counter(filter(None, filled)).most_common(1)[0][0]
    index = next(i for i, count in enumerate(filled) if count >= usual_width)
    best = known.index(max(known))
    # A cell of data may happen to equal a name, as "Text" does, so a later row must be clearly
    # the better header: the rows above it are dropped.
    clearly = known[best] > known[index] + 1 or (filled[index] == 1 and not known[index])
    if known[best] and (best < index or clearly):
        index = best
    width = len(head[index])
    fitting = sum(len(cells) == width for cells in head[index:]) if width > 1 else 0
    return Header(known[index], fitting, width, index)


def table_rows(file: str, grid: Iterable[list[str]], header_index: int) -> Iterator[Row]:
    """Each row below the header, but for empty ones, repeats of it and a Markdown fence."""
    header: list[str] = []
    names: list[str] = []
    unnamed: list[str] = []
    for number, cells in enumerate(grid, 1):
        if number <= header_index:
            continue
        if not header:
            header, names = cells, _column_names(file, number, cells)
            unnamed = [name for name, cell in zip(names, cells, strict=True) if not cell.strip()]
            continue
        joined = "".join(cells)
        if joined.strip() in ("", "```") or cells == header:
            continue
        if len(cells) == len(names):
            values = dict(zip(names, cells, strict=True))
        elif "".join(cells[len(names) :]).strip():
            raise error_at(
                file,
                number,
                f"{len(cells)} cells under a header of {len(names)}. "
                "A cell that holds the separator needs quotes around it.",
            )
        else:
            values = dict(zip_longest(names, cells[: len(names)], fillvalue=""))
        for name in unnamed:
            if not values[name].strip():
                del values[name]
        row = Row(values, number, file)
        if "\0" in joined:
            for column, cell in values.items():
                check_text(row, column, cell)
        yield row


def check_text(row: Row, column: str, text: str) -> None:
    if "\0" in text:
        raise row.error("holds a NUL character, which is not text. Remove it.", column)


def _column_names(file: str, number: int, cells: list[str]) -> list[str]:
    if len(cells) > limits.COLUMNS:
        raise error_at(file, number, f"over the limit of {limits.COLUMNS:,} columns.")
    names = [cell.strip() or f"column {index}" for index, cell in enumerate(cells, 1)]
    for name, count in Counter(names).items():
        check_text(Row({}, number, file), name, name)
        if count > 1:
            raise error_at(file, number, f"{count} columns are named {quote(name)}. Rename one.")
    return names
