"""Keeps text in a CSV file from running as a spreadsheet formula, reversibly.

A cell that would run gets an apostrophe before it. So does one that already looks guarded,
which lets a reader take exactly one off. A plain number such as -0.5 is left a number.

In anybody else's file an apostrophe is part of the text. So a guarded file is marked, in a way
that no reader of CSV sees: of the names in its header that need no quotes, the last has them.
"""

import re
from collections.abc import Sequence

_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_RUNS = re.compile(r"'*(?![+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?\Z)(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def marked_header(cells: Sequence[str]) -> str:
    plain = [n for n, cell in enumerate(cells) if not _NEEDS_QUOTES.search(cell)]
    bare = plain[:-1] or plain
    quoted = (c if n in bare else '"' + c.replace('"', '""') + '"' for n, c in enumerate(cells))
    return ",".join(quoted) + "\r\n"


def is_marked(head: str, cells: Sequence[str]) -> bool:
    """Whether a file that starts with `head`, and so with these cells, was written with `guard`."""
    plain = sum(not _NEEDS_QUOTES.search(cell) for cell in cells)
    return plain > 1 and head.startswith(marked_header(cells).removesuffix("\r\n"))


def guard(cell: str) -> str:
    return "'" + cell if _RUNS.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _RUNS.match(cell) else cell
