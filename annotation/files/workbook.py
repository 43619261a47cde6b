"""Reads a sheet of an Excel or OpenDocument workbook.

A small workbook can ask for any amount of memory, by one cell in a far corner or one long
text used many times, and the library that opens it aborts when that runs out. So it is opened
by a child process with a cap on its memory, which is this module run as a program.
"""

import datetime
import json
import subprocess
import sys
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from analysis.errors import InputError
from annotation.files import limits
from annotation.files.names import list_names
from annotation.files.rows import Row, quote, to_json
from annotation.files.source import Source, check_size
from annotation.files.tables import HEAD_ROWS, find_header, table_rows

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(source: Source, expected: Collection[str]) -> Iterator[Row]:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(source.path) as archive:
        check_size(source.label, sum(part.file_size for part in archive.infolist()), "unpacks to")
    with subprocess.Popen(
        [sys.executable, "-m", __name__, str(source.path.resolve()), source.sheet, *expected],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as child:
        try:
            assert child.stdout
            replies = (json.loads(line) for line in child.stdout if line.endswith(b"\n"))
            if opening := next(replies, None):
                if "error" in opening:
                    raise source.error(opening["error"])
                yield from table_rows(source.label, replies, opening["header"])
            if child.wait():
                raise source.error(
                    "the workbook needs more than the limit of "
                    f"{limits.WORKBOOK_MEMORY // limits.MEGABYTE} MB of memory. "
                    "Delete stray cells far from the table, or save the sheet as CSV."
                )
        finally:
            child.kill()


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ")
    return str(getattr(cell, "value", cell))


def _open_sheet(path: str, wanted: str, expected: list[str]) -> tuple[int, Iterator[list[str]]]:
    """The header's index and the cells of the sheet asked for, or of the one that fits."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with Path(path).open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)

    def grid(name: str) -> Iterator[list[str]]:
        sheet = book.get_sheet_by_name(name)
        for cells in sheet.iter_rows(preserve_errors=True) if sheet.height else ():
            yield [_text(cell) for cell in cells]

    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
        and (sheet.name == wanted if wanted else sheet.visible == SheetVisibleEnum.Visible)
    ]
    if not names:
        raise InputError(f"no sheet {quote(wanted)}. It has {list_names(book.sheet_names)}.")
    if len(names) > 1:
        headers = {n: find_header(list(islice(grid(n), HEAD_ROWS)), expected) for n in names}
        ranks = {n: (header.known_names, header.width > 0) for n, header in headers.items()}
        names = [name for name in names if ranks[name] == max(ranks.values())]
        if len(names) > 1 and headers[names[0]].width:
            raise InputError(
                f"sheets {list_names(names)} each hold a table. Name one with --sheet."
            )
    cells = grid(names[0])
    head = list(islice(cells, HEAD_ROWS))
    return find_header(head, expected).index, (row for part in (head, cells) for row in part)


def _serve(path: str, sheet: str, *expected: str) -> None:
    from python_calamine import CalamineError

    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower cap is already in force.
            resource.setrlimit(resource.RLIMIT_AS, (limits.WORKBOOK_MEMORY,) * 2)

    def send(value: object) -> None:
        sys.stdout.buffer.write(to_json(value) + b"\n")

    try:
        header, cells = _open_sheet(path, sheet, list(expected))
    except InputError as error:
        send({"error": str(error)})
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise MemoryError from error
        send({"error": f"this is not a workbook that can be opened: {error}."})
    else:
        send({"header": header})
        size = 0
        for row in cells:
            if (size := size + sum(map(len, row))) > limits.WORKBOOK_MEMORY:
                raise MemoryError
            send(row)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
