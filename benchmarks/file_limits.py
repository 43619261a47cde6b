"""Times the refusal of a file past each stated limit, under a 1 GB cap on memory.

python -m benchmarks.file_limits
"""

import gzip
import json
import os
import zipfile
from collections.abc import Callable, Iterable
from itertools import chain, repeat
from pathlib import Path

from annotation.files import limits
from annotation.files.xlsx import write_sheet
from benchmarks.file_runs import throwaway_home

Maker = Callable[[Path], None]
SHEET = "xl/worksheets/sheet1.xml"
MEGABYTE = b"x" * limits.MEGABYTE
ROW = b"A question?,An answer\n"


def text(start: bytes, piece: bytes, times: int, end: bytes = b"\n") -> Maker:
    def make(path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(chain([start], repeat(piece, times), [end]))

    return make


def too_large(path: Path) -> None:
    path.write_bytes(b"question,gold\n" + ROW)
    os.truncate(path, limits.FILE_BYTES + 1)


def gzipped(path: Path) -> None:
    path.write_bytes(gzip.compress(MEGABYTE) * 5000)


def workbook(cells: Iterable[bytes], shared: bytes = b"") -> Maker:
    def make(path: Path) -> None:
        empty = path.with_name("empty.xlsx")
        empty.write_bytes(b"".join(write_sheet("a", [])))
        with (
            zipfile.ZipFile(empty) as old,
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
        ):
            for name in set(old.namelist()) - {SHEET}:
                new.writestr(name, old.read(name))
            new.writestr("xl/sharedStrings.xml", b"<sst><si><t>%s</t></si></sst>" % shared)
            with new.open(SHEET, "w") as sheet:
                sheet.writelines(
                    chain([b"<worksheet><sheetData>"], cells, [b"</sheetData></worksheet>"])
                )

    return make


CASES: dict[str, Maker] = {
    "size": too_large,
    "rows": text(b"question,gold\n", ROW * 1000, limits.ROWS // 1000 + 1),
    "objects": text(b"[", b'{"question": "Q", "gold": "A"},' * 1000, limits.ROWS // 1000, b"{}]"),
    "columns": text(b"question,gold", b",", 5_000_000, b"\n" + ROW),
    "cell": text(b"question,gold\nQ,", MEGABYTE, 2),
    "one endless line": text(b"question,gold\nQ,", MEGABYTE, 400),
    "nesting": text(b'{"question": ', b"[" * 1000, 1000),
    "gzip that unpacks to 5 GB": gzipped,
    "workbook that unpacks to 600 MB": workbook(repeat(b" " * limits.MEGABYTE, 600)),
    "workbook of 20 million cells": workbook(
        repeat(b"<row>%s</row>" % (b"<c><v>1</v></c>" * 1000), 20_000)
    ),
    "workbook with a far cell": workbook(
        [b'<row><c r="A1"><v>1</v></c></row><row><c r="CA1000000"><v>1</v></c></row>']
    ),
    "workbook with 1 MB used 100,000 times": workbook(
        repeat(b'<row><c t="s"><v>0</v></c></row>', 100_000), MEGABYTE
    ),
}


def main() -> None:
    with throwaway_home() as home:
        home.run("study", "create", "s", "--task", "confidence")
        for name, make in CASES.items():
            make(path := home.folder / "file")
            done = home.attempt("import", "s", path, memory_cap=10**9)
            figures = {"status": done.status, "seconds": done.seconds, "megabytes": done.megabytes}
            print(json.dumps({"case": name, **figures, "message": done.errors.strip()[-300:]}))


if __name__ == "__main__":
    main()
