"""What calamine leaves out of an OpenDocument sheet: its cells' displayed text, and its merges."""

import zipfile
from pathlib import Path
from xml.etree.ElementTree import iterparse

Place = tuple[int, int]
Merge = tuple[Place, Place]
"""The first and the last cell, as row and column from 0."""

_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_TABLE, _OFFICE, _TEXT = (_ODF % name for name in ("table", "office", "text"))
_FORMATTED = ("float", "percentage", "currency", "date", "time")


def is_opendocument(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "content.xml" in archive.namelist()


def read_looks(path: Path, sheet: str) -> tuple[dict[Place, str], list[Merge]]:
    texts: dict[Place, str] = {}
    merges: list[Merge] = []
    row, inside = 0, False
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        for event, node in iterparse(content, ("start", "end")):
            if node.tag == f"{_TABLE}table":
                if inside:
                    break
                inside = node.get(f"{_TABLE}name") == sheet
            if event == "start" or node.tag != f"{_TABLE}table-row":
                continue
            rows, column = int(node.get(f"{_TABLE}number-rows-repeated", 1)), 0
            for cell in node if inside else ():
                columns, down, across = (
                    int(cell.get(f"{_TABLE}number-{name}", 1))
                    for name in ("columns-repeated", "rows-spanned", "columns-spanned")
                )
                if down > 1 or across > 1:
                    merges.append(((row, column), (row + down - 1, column + across - 1)))
                shown = cell.find(f"{_TEXT}p")
                if shown is not None and cell.get(f"{_OFFICE}value-type") in _FORMATTED:
                    text = " ".join("".join(shown.itertext()).split())
                    places = ((row + r, column + c) for r in range(rows) for c in range(columns))
                    texts.update(dict.fromkeys(places, text))
                column += columns
            row += rows * inside
            node.clear()
    return texts, merges
