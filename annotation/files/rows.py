"""A row of a file that knows its place, and the text of its cells."""

import json
from dataclasses import dataclass
from typing import Any

import orjson

from analysis.errors import InputError
from annotation.files import limits


@dataclass(slots=True)
class Row:
    """Cells by column name. A table's cells are text; a JSON record's keep their types.

    `number` is the row that a spreadsheet shows, the line of a JSON Lines file, or the
    position in a JSON list, from 1.
    """

    values: dict[str, Any]
    number: int
    file: str
    outer: Any = None
    """What the document said before its list of records began, such as a log's header."""
    origin: dict[str, Any] | None = None
    """The record as the file has it, where a format has laid it out anew."""
    is_short: bool = False
    """The whole record is known to be within the limit of one cell."""

    def laid_out(self, values: dict[str, Any]) -> "Row":
        return Row(values, self.number, self.file, origin=self.origin or self.values)

    def error(self, cause: str, column: str | None = None) -> InputError:
        """The error to raise for this row: it names the file, row, column and cause."""
        return error_at(self.file, self.number, cause, column)


def error_at(file: str, number: int, cause: str, column: str | None = None) -> InputError:
    place = f"{file}, row {number}" + (f", column {quote(column)}" if column else "")
    return InputError(f"{place}: {cause}")


def quote(value: object) -> str:
    """A user's value, short and on one line, for a message."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


class Written(float):
    """A JSON number that Python would spell another way, such as 1e3 or 1.10."""

    __slots__ = ("text",)
    text: str


def as_text(value: object) -> str:
    """A cell as the text that its author wrote; empty for null."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    return value.text if isinstance(value, Written) else to_json(value).decode()


def is_too_long(value: object) -> bool:
    if isinstance(value, str):
        return len(value) > limits.CELL_CHARACTERS
    if isinstance(value, dict):
        return any(map(is_too_long, value.values()))
    return isinstance(value, list) and any(map(is_too_long, value))


def check_length(row: Row, column: str | None, value: object) -> None:
    """For a cell that is used. One that is not may be of any length."""
    if not row.is_short and is_too_long(value):
        raise row.error(f"over the limit of {limits.CELL_CHARACTERS:,} characters.", column)


def to_json(value: object, option: int = 0) -> bytes:
    try:
        return orjson.dumps(value, _plain, option | orjson.OPT_SERIALIZE_NUMPY)
    except TypeError:  # A stored column may hold a whole number of more than 64 bits.
        in_order = bool(option & orjson.OPT_SORT_KEYS)
        return json.dumps(value, ensure_ascii=False, sort_keys=in_order).encode()


def _plain(value: object) -> float:
    if isinstance(value, float):
        return float(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")
