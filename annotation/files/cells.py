"""Lists in and out of a single cell."""

import ast
import re
import warnings
from contextlib import suppress
from typing import Any

import orjson

from annotation.files.records import DECODER
from annotation.files.rows import as_text

_PYTHON_TEXT = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_PYTHON_LIST = re.compile(rf"\[\s*+(?:(?:{_PYTHON_TEXT})\s*+,?\s*+)++\]")


def parse_json(cell: Any) -> Any:
    """The list or object that a cell spells in JSON, or else the cell."""
    if isinstance(cell, str) and cell.lstrip()[:1] in ("[", "{"):
        with suppress(ValueError, RecursionError):
            return DECODER.decode(cell)
    return cell


def parse_texts(cell: str) -> list[str] | None:
    """The usual case of `parse_list`, several times as fast: a JSON list of plain texts."""
    if cell.startswith('["') and "\\" not in cell:
        try:
            members: list[Any] = orjson.loads(cell)
            "".join(members)
        except (ValueError, TypeError):
            return None
        return members
    return None


def parse_list(cell: str) -> list[Any] | None:
    """The list that a cell spells as JSON, pandas or NumPy writes one.

    A list of numbers alone is not one: "[1, 2]" may well be the answer to a question.
    """
    cell = cell.strip()
    if not cell.startswith("["):
        return None
    if isinstance(members := parse_json(cell), list):
        return members if not members or any(isinstance(m, str | dict) for m in members) else None
    if _PYTHON_LIST.fullmatch(cell):
        # NumPy leaves out the commas, and Python would join such texts into one.
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return [ast.literal_eval(text) for text in re.findall(_PYTHON_TEXT, cell)]
    return None


def to_cell(value: Any) -> str:
    """The text that reads back as `value`, where a list is expected."""
    if isinstance(value, list) and len(value) == 1:
        only = value[0]
        if isinstance(only, str) and only.strip() and parse_list(only) is None:
            return only
    return as_text(value)
