"""Writes a one-sheet workbook as a stream, so that a download starts at once in flat memory.

Libraries for this need the whole sheet before they give a byte. Every text is an inline
string, which a spreadsheet never runs and never turns into a number.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from annotation.files.rows import as_text

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL = 32_767

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SHEET = "xl/worksheets/sheet1.xml"
_SHEET_START = (
    f'{_XML}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews>'
    '<sheetFormatPr baseColWidth="20" defaultRowHeight="15"/><sheetData>'
)
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><numFmts><numFmt numFmtId="164" formatCode="0.0"/></numFmts>'
    '<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts><fills>'
    '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/>'
    "</fill></fills><borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
    '<cellXfs><xf numFmtId="0"/>{}</cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
_DECIMAL = '<xf numFmtId="164" applyNumberFormat="1"/>'
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
# What XML cannot hold is written _xHHHH_, and so is an underscore that would look like that.
_SPECIAL = re.compile(r"[&<>_\x00-\x08\x0b-\x1f\ufffe\uffff](?:(?<!_)|(?=x[0-9A-Fa-f]{4}))")


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self.waiting = bytearray()

    def write(self, data: Any) -> int:
        self.waiting += data
        return len(data)

    def take(self) -> bytes:
        data = bytes(self.waiting)
        self.waiting.clear()
        return data


def write_sheet(name: str, batches: Iterable[Iterable[Sequence[Any]]]) -> Iterator[bytes]:
    pipe, styled = _Pipe(), False
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, xml in _parts(name).items():
            archive.writestr(path, _XML + xml)
        with archive.open(_SHEET, "w") as sheet:
            sheet.write(_SHEET_START.encode())
            for rows in batches:
                xml = "".join(f"<row>{''.join(map(_cell, row))}</row>" for row in rows)
                styled = styled or '<c s="1">' in xml
                sheet.write(xml.encode())
                yield pipe.take()
            sheet.write(b"</sheetData></worksheet>")
        # A workbook with no number formats is much quicker to read.
        archive.writestr("xl/styles.xml", _XML + _STYLES.format(_DECIMAL * styled))
    yield pipe.take()


def fits(value: object) -> bool:
    """Excel counts a cell's length in UTF-16 units."""
    text = as_text(value)
    return 2 * len(text) <= MAX_CELL or len(text.encode("utf-16-le")) <= 2 * MAX_CELL


def _cell(value: Any) -> str:
    if value is None:
        return "<c/>"
    if not isinstance(value, str):
        if isinstance(value, bool):
            return f'<c t="b"><v>{value:d}</v></c>'
        # A spreadsheet keeps 15 digits, so a longer number goes as text.
        if isinstance(value, int | float) and abs(value) < 1e15 and float(f"{value:.15g}") == value:
            # Without a format, 4.0 would be shown and read back as 4.
            style = ' s="1"' if isinstance(value, float) and value.is_integer() else ""
            return f"<c{style}><v>{value}</v></c>"
        value = as_text(value)
    if not value:
        return "<c/>"
    if value.isalnum():
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
    return (
        f'<c t="inlineStr"><is><t xml:space="preserve">{_SPECIAL.sub(_escape, value)}</t></is></c>'
    )


def _escape(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"


def _parts(name: str) -> dict[str, str]:
    def relations(**targets: str) -> str:
        each = "".join(
            f'<Relationship Id="r{number}" Type="{_RELATION}/{kind}" Target="{target}"/>'
            for number, (kind, target) in enumerate(targets.items(), 1)
        )
        return (
            f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{each}</Relationships>'
        )

    sheets = f"{_TYPE}officedocument.spreadsheetml"
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/xl/workbook.xml" ContentType="{sheets}.sheet.main+xml"/>'
            f'<Override PartName="/xl/styles.xml" ContentType="{sheets}.styles+xml"/>'
            f'<Override PartName="/{_SHEET}" ContentType="{sheets}.worksheet+xml"/></Types>'
        ),
        "_rels/.rels": relations(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": relations(
            worksheet="worksheets/sheet1.xml", styles="styles.xml"
        ),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}">'
            "<bookViews><workbookView/></bookViews>"
            f'<sheets><sheet name="{name}" sheetId="1" r:id="r1"/></sheets></workbook>'
        ),
    }
