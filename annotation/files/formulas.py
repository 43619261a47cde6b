"""Keeps text in a CSV file from running as a spreadsheet formula, reversibly.

A cell that would run gets an apostrophe before it. So does one that already looks guarded,
which lets a reader take exactly one off. A plain number such as -0.5 is left a number.
"""

import re

_RUNS = re.compile(r"'*(?![+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?\Z)(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def guard(cell: str) -> str:
    return "'" + cell if _RUNS.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _RUNS.match(cell) else cell
