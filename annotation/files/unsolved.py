"""Finds formulas with no saved result, which a workbook has if no spreadsheet ever saved it.

Calamine reads them as empty cells, and cannot tell them from those.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import fromstring

_UNSOLVED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_PART_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_BOOK, _PARTS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"


def unsolved_cells(path: Path, sheet: str) -> Iterator[str]:
    """Such as "B5"."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if not (part := _part(archive, sheet)):
            return
        with archive.open(part) as xml:
            rest = b""
            while chunk := xml.read(1 << 20):
                cells, end, rest = (rest + chunk).rpartition(b"</c>")
                if b"<f" in cells:
                    yield from (place.decode() for place in _UNSOLVED.findall(cells + end))
                rest = rest[-(1 << 16) :]


def _part(archive: zipfile.ZipFile, sheet: str) -> str | None:
    names = set(archive.namelist())
    if not names >= {_BOOK, _PARTS}:
        return None
    ids = {n.get("name"): n.get(_PART_ID) for n in fromstring(archive.read(_BOOK)).iter()}
    targets = {n.get("Id"): n.get("Target", "") for n in fromstring(archive.read(_PARTS))}
    target = targets.get(ids.get(sheet), "")
    return next(iter(names & {f"xl/{target}", target.lstrip("/")}), None)
