"""A document's tables as LaTeX, for a paper that loads booktabs and graphicx.

Each table is a float that stands alone. One that is too wide or too long for a page is cut into
several here, since longtable does not work in a paper of two columns. Widths are in ems.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from anyascii import anyascii
from django.utils.text import slugify

from reports.document.blocks import Block, Document, table
from reports.document.latex_text import ROMANISED, clipped, escape, romanised, widest_word, width

PAGE, COLUMN, TEXT, GAP = 50, 28, 17, 1
"""The widths of a page, of one of its two columns, of wrapped text, and between two cells."""
LINES = 36
"""Of a page, caption included."""
MOST_TEXT, MOST_HEAD = 170, 60
WAITING = 24
"""LaTeX stops with an error once 52 floats wait for a page."""
_SIZE = re.compile(r"\(n = ([\d,]{1,13})\)")

HEAD = r"""% Needs \usepackage{booktabs,graphicx}. Brackets hold 95% intervals.
% Scripts that pdfLaTeX lacks are printed in Latin letters. If your engine and fonts have them,
% put \newcommand{\saysotext}[2]{#1} in the preamble."""


@dataclass(frozen=True)
class Column:
    """`cells` are LaTeX, each with its height in lines. The first is the head."""

    number: bool
    width: float
    cells: list[tuple[str, int]]


def to_latex(document: Document) -> str:
    """Every table and row of tiles. Each caption carries the document's warnings."""
    warnings = " ".join(b["text"] for b in document["blocks"] if b.get("level") == "warning")
    floats: list[str] = []
    labels: Counter[str] = Counter()
    for title, block in _tables(document["blocks"], ""):
        label = f"tab:{_slug(document['title'])}:{_slug(block['title'])}"
        labels[label] += 1
        label += f":{labels[label]}" * (labels[label] > 1)
        notes = f"{clipped(' '.join(block['notes']), 300)} {clipped(warnings, 200)}"
        floats += _floats(block, clipped(title.rstrip("."), 100), notes, label)
    for at in range(WAITING, len(floats), WAITING):
        floats[at] = f"\\clearpage\n\n{floats[at]}"
    methods = [
        f"% The methods paragraph:\n% {escape(romanised(one['text']))}"
        for block in document["blocks"]
        if block["kind"] == "section" and block["title"] == "Methods"
        for one in block["blocks"]
    ]
    about = romanised(f"{document['title']}. {document['subtitle']}")
    head = f"% {escape(about)}\n{HEAD}"
    return "\n\n".join([head, *floats, *methods]) + "\n"


def _slug(title: str) -> str:
    return slugify(anyascii(title).replace("_", " "))[:60].strip("-") or "table"


def _tables(blocks: Iterable[Block], section: str) -> Iterator[tuple[str, Block]]:
    """Each with a title that makes sense away from its section."""
    for block in blocks:
        if block["kind"] == "section":
            named = not block["title"].startswith("Table")  # Such a one only folds a table away.
            yield from _tables(block["blocks"], block["title"] if named else section)
        elif block["kind"] == "table":
            alone = section.casefold() in block["title"].casefold()
            yield block["title"] if alone else f"{section}: {block['title']}", block
        elif block["kind"] == "stats" and block["tiles"]:
            rows = (
                [one["label"], one | {"n": None, "reason": ""}, f"{one['source']} {one['note']}"]
                for one in block["tiles"]
            )
            title = section or "Main figures"
            yield title, table(title, ["Figure", "Value", "Basis"], rows)


def _floats(block: Block, title: str, notes: str, label: str) -> Iterator[str]:
    columns = [
        _column(head, [row[at] for row in block["rows"]])
        for at, head in enumerate(block["columns"])
    ]
    sized = len(columns) > 1 and block["columns"][-1]["text"] == "n"
    caption = width(f"{title} {notes}") + 12
    parts = []
    for some in _side_by_side(columns, sized):
        wide = _across(some) > COLUMN or caption > 6 * COLUMN
        room = LINES - ceil(caption / (0.75 * (PAGE if wide else COLUMN)))
        parts += [(some, rows, wide) for rows in _pages(some, room)]
    for number, (some, rows, wide) in enumerate(parts, 1):
        part = f" (part {number} of {len(parts)})" * (len(parts) > 1)
        own = label if number == 1 else f"{label}.{number}"
        yield _float(some, rows, f"{title}{part}. {notes}", own, "table*" if wide else "table")


def _column(head: Block, cells: Sequence[Block]) -> Column:
    title = clipped(head["text"], MOST_HEAD)
    texts = [clipped(cell["text"], MOST_TEXT) for cell in cells]
    small = (0.8 * width(line) for cell in cells for line in _below(cell))
    body = max([*(min(width(text), TEXT) for text in texts), *small], default=0)
    wrapped = [title, *(text for text in texts if width(text) > TEXT)]
    body = max([body, *(width(size[0]) for size in _SIZE.finditer(title))])
    room = ceil(max(body, min(width(title) / 3, TEXT), *map(widest_word, wrapped)))
    side, ragged = ("r", r"\raggedleft") if head["number"] else ("l", r"\raggedright")

    def fitted(text: str, place: str) -> tuple[str, int]:
        if width(text) <= room:
            return escape(text), 1
        box = rf"\parbox[{place}]{{{room}em}}{{{ragged}\strut {escape(text)}\strut}}"
        return box, ceil(1.2 * width(text) / room)

    shown, lines = fitted(title, "b")
    found = [(_SIZE.sub(r"(n~=~\1)", shown), lines)]
    for text, cell in zip(texts, cells, strict=True):
        shown, lines = fitted(text, "t")
        shown = rf"\textbf{{{shown}}}" if cell.get("quoted") else shown
        if below := [rf"{{\scriptsize {escape(line)}}}" for line in _below(cell)]:
            stack = r" \\ ".join([shown, *below])
            shown = rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{stack}\end{{tabular}}"
        found.append((shown, lines + len(below)))
    return Column(head["number"], room, found)


def _below(cell: Block) -> list[str]:
    """An estimate is stacked over its interval and its n, to keep the table narrow."""
    if not cell.get("interval"):
        return []
    interval = cell["interval"].replace("%", "").replace(" to ", ", ")
    return [f"[{interval}]", *([f"n = {cell['size']:,}"] if cell.get("size") else [])]


def _across(columns: Iterable[Column]) -> float:
    return sum(column.width + GAP for column in columns)


def _side_by_side(columns: list[Column], sized: bool) -> list[list[Column]]:
    """Sets of columns that fit a page. Each repeats those that name a row, and the row's n."""
    names = 2 if len(columns) > 2 and not columns[1].number else 1
    first, last = columns[:names], columns[-1:] if sized else []
    sets: list[list[Column]] = [[]]
    for column in columns[names : len(columns) - sized]:
        if sets[-1] and _across([*first, *sets[-1], column, *last]) > PAGE:
            sets.append([])
        sets[-1].append(column)
    return [[*first, *some, *last] for some in sets]


def _pages(columns: list[Column], room: int) -> list[list[int]]:
    """The rows of each page, from 1."""
    head, *heights = (
        max(lines for _, lines in row) for row in zip(*(c.cells for c in columns), strict=True)
    )
    pages: list[list[int]] = [[]]
    used = head
    for row, lines in enumerate(heights, 1):
        if pages[-1] and used + lines > room:
            pages.append([])
            used = head
        pages[-1].append(row)
        used += lines
    return pages


def _float(columns: list[Column], rows: list[int], caption: str, label: str, kind: str) -> str:
    def line(row: int) -> str:
        return "    " + " & ".join(column.cells[row][0] for column in columns) + r" \\"

    alignment = "".join("r" if column.number else "l" for column in columns)
    lines = [
        r"  \centering\small\setlength{\tabcolsep}{4pt}\setlength{\belowcaptionskip}{5pt}",
        rf"  \caption{{{escape(caption)}}}",
        rf"  \label{{{label}}}",
        r"  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"  \begin{{tabular}}{{{alignment}}}",
        r"    \toprule",
        line(0),
        r"    \midrule",
        *map(line, rows),
        r"    \bottomrule",
        r"  \end{tabular}}",
    ]
    lines = [f"  {ROMANISED}"] * any(r"\saysotext" in one for one in lines) + lines
    return "\n".join([rf"\begin{{{kind}}}[tp]", *lines, rf"\end{{{kind}}}"])
