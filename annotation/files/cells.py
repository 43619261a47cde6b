"""Lists in and out of a single cell."""

import ast
import re
import warnings
from contextlib import suppress
from typing import Any

import orjson

from annotation.files import limits
from annotation.files.records import DECODER
from annotation.files.rows import as_text

_PYTHON_TEXT = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_PYTHON_LIST = re.compile(rf"\[\s*+(?:(?:{_PYTHON_TEXT})\s*+,?\s*+)++\]")
# NumPy writes array([…], dtype=object), and no comma between two objects.
_NUMPY = re.compile(
    rf"({_PYTHON_TEXT})|(\}})\s+(?=\{{)|\barray(?=\()|,\s*dtype=\w+(?=\))|\b(nan)\b"
)
_PYTHON_OBJECTS = re.compile(r"\[?\s*[{(]\s*'|\[\[+'")


def parse_cell(cell: Any) -> Any:
    """The list or object that a cell spells as JSON or as Python prints it, or else the cell."""
    if isinstance(parsed := parse_json(cell), str) and _PYTHON_OBJECTS.match(cell):
        return _python_objects(cell) or cell
    return parsed


def _python_objects(cell: str) -> Any:
    def mended(found: re.Match[str]) -> str:
        return found[1] or ("}," if found[2] else "None" if found[3] else "")

    if cell[0] == "(" or len(cell) > limits.CELL_CHARACTERS:
        return None
    failures = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
    with suppress(*failures), warnings.catch_warnings(action="ignore"):
        return orjson.loads(orjson.dumps(ast.literal_eval(_NUMPY.sub(mended, cell))))
    return None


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
    if isinstance(members := parse_cell(cell), list):
        inner = (one for m in members for one in (m if isinstance(m, list) else [m]))
        return members if not members or any(isinstance(m, str | dict) for m in inner) else None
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
