"""Reads a sheet of an Excel or OpenDocument workbook.

A small workbook can ask for any amount of memory, by one cell in a far corner or one long
text used many times, and the library that opens it aborts when that runs out. So it is opened
by a child process with a cap on its memory, which is this module run as a program.
"""

import json
import subprocess
import sys
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

from analysis.errors import InputError
from analysis.words import counted
from annotation.files import limits
from annotation.files.displayed import displayed, plain
from annotation.files.names import list_names
from annotation.files.opendocument import Merge, is_opendocument, read_looks
from annotation.files.rows import Row, quote, to_json
from annotation.files.source import Source, check_size
from annotation.files.tables import HEAD_ROWS, Header, find_header, table_rows
from annotation.files.unsolved import unsolved_cells

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(
    source: Source, expected: Collection[str], notes: list[str] | None = None
) -> Iterator[Row]:
    notes = [] if notes is None else notes
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(source.path) as archive:
        check_size(source.label, sum(part.file_size for part in archive.infolist()), "unpacks to")
    # As JSON, names pass whatever the locale is.
    asked = [str(source.path.resolve()), json.dumps([source.sheet, source.header, [*expected]])]
    with (
        TemporaryFile() as errors,
        subprocess.Popen(
            [sys.executable, "-m", __name__, *asked],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as child,
    ):
        try:
            assert child.stdout
            replies = _replies(source, child.stdout, notes)
            source.found.sheets = next(replies, {"sheets": []})["sheets"]
            if opening := next(replies, None):
                source.found.sheet = opening["sheet"]
                if opening["others"]:
                    notes.append(
                        f"Only the sheet {quote(opening['sheet'])} is read, "
                        f"and not {list_names(opening['others'])}."
                    )
                yield from table_rows(source, replies, opening["header"], notes)
            if child.wait():
                errors.seek(0)
                raise source.error(_why_it_stopped(child.returncode, errors.read()))
        finally:
            child.kill()


def _why_it_stopped(status: int, errors: bytes) -> str:
    # Python's words, and those of a library written in Rust.
    if b"MemoryError" in errors or b"memory allocation of" in errors:
        return (
            "the workbook needs more than the limit of "
            f"{limits.WORKBOOK_MEMORY // limits.MEGABYTE} MB of memory. "
            "Delete stray cells far from the table, or save the sheet as CSV."
        )
    said = errors.decode(errors="replace").strip().rpartition("\n")[2][:200]
    return f"the reader of workbooks crashed ({said or f'status {status}'}). Save the sheet as CSV."


def _replies(source: Source, lines: Iterable[bytes], notes: list[str]) -> Iterator[Any]:
    for reply in (json.loads(line) for line in lines if line.endswith(b"\n")):
        if isinstance(reply, dict) and "error" in reply:
            raise source.error(reply["error"])
        if isinstance(reply, dict) and "notes" in reply:
            notes += reply["notes"]
        else:
            yield reply


def _send(value: object) -> None:
    sys.stdout.buffer.write(to_json(value) + b"\n")


def _open_sheet(
    path: Path, notes: list[str], wanted: str, header: int, expected: list[str]
) -> Iterator[list[str]]:
    """The cells of the sheet asked for, or of the one that fits. Sends what it has found."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    is_ods = is_opendocument(path)

    def header_of(name: str) -> Header:
        rows = _values(book.get_sheet_by_name(name, load_merged_cells=False))
        return find_header([list(map(plain, row)) for row in islice(rows, HEAD_ROWS)], expected)

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    _send({"sheets": [sheet.name for sheet in sheets]})
    names = [
        sheet.name
        for sheet in sheets
        if (sheet.name == wanted if wanted else sheet.visible == SheetVisibleEnum.Visible)
    ]
    if not names:
        raise InputError(f"no sheet {quote(wanted)}. It has {list_names(book.sheet_names)}.")
    name, others = names[0], []
    if len(names) > 1:
        ranks = {n: (h.known_names, True) for n in names if (h := header_of(n)).width}
        best = [n for n in ranks if ranks[n] == max(ranks.values())] or [name]
        if len(best) > 1:
            raise InputError(f"sheets {list_names(best)} each hold a table. Name one with --sheet.")
        name, others = best[0], [n for n in ranks if n != best[0]]

    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
    if is_ods:
        texts, merges = read_looks(path, name)
        cells: Iterator[list[str]] = (
            [texts.get((row, column)) or plain(cell) for column, cell in enumerate(values)]
            for row, values in enumerate(_values(sheet))
        )
    else:
        cells, merges = displayed(path, name, _values(sheet), notes), sheet.merged_cell_ranges
        if first := next(unsolved := unsolved_cells(path, name), None):
            notes.append(
                f"Read {counted(1 + sum(1 for _ in unsolved), 'formula')} with no saved result as "
                f"empty, from cell {first} on. Open the workbook in Excel and save it to have them."
            )
    head = list(islice(cells, max(HEAD_ROWS, header)))
    index = _whole_header(head, merges, find_header(head, expected, header).index, bool(header))
    _send({"sheet": name, "others": others, "header": index})
    return _unmerged(chain(head, cells), merges, index, notes)


def _whole_header(head: list[list[str]], merges: list[Merge], index: int, chosen: bool) -> int:
    """A header of several rows is its last, into which this writes the names from above.

    It is told from a tall remark beside the table by a name that heads several columns.
    """
    spans = [(top, end) for (top, _), (end, _) in merges if top <= index <= end < len(head)]
    first = min((top for top, _ in spans), default=index)
    last = index if chosen else max((end for _, end in spans), default=index)
    grouped = any(first <= top <= end < last and a < b for (top, a), (end, b) in merges)
    if not grouped or last - first > 2:
        return index
    for above in reversed(head[first:last]):
        for at, name in enumerate(above):
            head[last][at] = head[last][at] or name
    return last


def _values(sheet: "CalamineSheet") -> Iterator[Sequence[object]]:
    """From cell A1 on. Calamine leaves out empty columns at the left."""
    if sheet.height and sheet.end:
        width = sheet.end[1] + 1
        for cells in sheet.iter_rows(preserve_errors=True):
            yield [*[""] * (width - len(cells)), *cells]


def _unmerged(
    grid: Iterator[list[str]], merges: list[Merge], header: int, notes: list[str]
) -> Iterator[list[str]]:
    """A merged cell's text in each row and named column that it covers, under the header.

    A row with no text of its own only makes another taller. A cell across the whole table is a
    heading or a remark, and is left out.
    """
    waiting = sorted((merge for merge in merges if merge[0][0] > header), reverse=True)
    named: list[int] = []
    headings: list[str] = []
    spreading: list[tuple[int, list[int], str]] = []
    for row, cells in enumerate(grid):
        if row == header:
            named = [at for at, cell in enumerate(cells) if cell.strip()]
        while waiting and waiting[-1][0][0] == row:
            (_, left), (bottom, right) = waiting.pop()
            if left < len(cells) and (text := cells[left]):
                across = [at for at in named if left < at <= right]
                if named[1:] and left <= named[0] and right >= named[-1]:
                    headings.append(text)
                    cells[left] = ""
                else:
                    spreading.append((bottom, [left, *across], text))
        if (spreading := [one for one in spreading if one[0] >= row]) and any(cells):
            for _, columns, text in spreading:
                for at in columns:
                    cells[at] = text
        yield cells
    if headings:
        count = counted(len(headings), "heading")
        notes.append(f"Left out {count} across the table: {list_names(headings)}.")


def _serve(path: str, asked: str) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower cap is already in force.
            resource.setrlimit(resource.RLIMIT_AS, (limits.WORKBOOK_MEMORY,) * 2)

    try:
        size, notes = 0, list[str]()
        for row in _open_sheet(Path(path), notes, *json.loads(asked)):
            if (size := size + sum(map(len, row))) > limits.WORKBOOK_MEMORY:
                raise MemoryError
            _send(row)
        _send({"notes": notes})
    except InputError as error:
        _send({"error": str(error)})
    except MemoryError:
        raise
    except Exception as error:  # Each reader has errors of its own for a damaged file.
        if "limit exceeded" in str(error):
            raise MemoryError from error
        _send({"error": f"this is not a workbook that can be opened: {error}."})


if __name__ == "__main__":
    _serve(*sys.argv[1:])
