"""Reads JSON Lines and JSON documents, a record at a time.

The standard decoder is used because it alone can keep a number as it was written.
"""

import json
import math
import re
from collections.abc import Iterator
from typing import IO, Any

from annotation.files import limits
from annotation.files.rows import Row, Written, error_at, quote
from annotation.files.source import Source, Text, bounded_lines
from annotation.files.tables import check_text

_LIST_KEYS = {"data", "items", "rows", "records", "results", "examples", "tasks", "votes"}
# Comment lines, and the fence around JSON copied from a chat, are passed over as space is.
_SPACE = re.compile(r"(?:[ \t\r\n]++|(?://|#|```)[^\r\n]*+)*+")
START = re.compile(_SPACE.pattern + r"""(\{\s*["}']|\[\s*[{\["\]])""")
_TOO_DEEP = f"nested deeper than the limit of {limits.NESTING} levels."


def _float(text: str) -> float | str:
    value = float(text)
    if repr(value) == text:
        return value
    if not math.isfinite(value):
        return text
    written = Written(value)
    written.text = text
    return written


def _integer(text: str) -> int | str:
    # Longer ones are ids, and would be rounded by whatever reads them next.
    return int(text) if len(text) < 19 else text


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {quote(key)} occurs twice")
            seen.add(key)
    return members


DECODER = json.JSONDecoder(
    parse_float=_float,
    parse_int=_integer,
    parse_constant=lambda _: None,  # Python and pandas write a missing value as NaN.
    object_pairs_hook=_object,
    strict=False,
)


def read_json(text: Text, head: str) -> Iterator[Row]:
    first, _, rest = _SPACE.sub("", head, count=1).strip().partition("\n")
    one_a_line = first.startswith("{") and (
        rest.lstrip().startswith("{") or (text.source.suffix != ".json" and first.strip() != "{")
    )
    if one_a_line:
        text.check_rows(text.lines, "lines")
    else:
        text.check_rows(text.braces, "objects")
    with text.open() as stream:
        if one_a_line:
            yield from _lines(stream, text.source)
        else:
            for number, (value, written) in enumerate(_Document(stream, text.source).records(), 1):
                yield _row(text.source.label, number, value, written)


def _lines(stream: IO[str], source: Source) -> Iterator[Row]:
    file = source.label
    for number, line in enumerate(bounded_lines(stream, source), 1):
        # Files joined end to end leave a byte-order mark at the start of a line.
        line = line.strip().lstrip("\ufeff")
        if _SPACE.fullmatch(line):
            continue
        try:
            value, end = DECODER.raw_decode(line)
            if line[end:] not in ("", ","):
                raise json.JSONDecodeError("Extra text", line, end)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON at character {error.pos + 1}: {_cause(error)}."
            raise error_at(file, number, cause) from error
        except ValueError as error:
            raise error_at(file, number, f"{error}.") from error
        except RecursionError as error:
            raise error_at(file, number, _TOO_DEEP) from error
        yield _row(file, number, value, line)


def _cause(error: json.JSONDecodeError) -> str:
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")


def _row(file: str, number: int, value: object, written: str) -> Row:
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict):
        raise error_at(
            file, number, f'expected an object such as {{"id": 1}}, not {quote(written)}.'
        )
    row = Row(value, number, file)
    if len(value) > limits.COLUMNS:
        raise row.error(f"over the limit of {limits.COLUMNS:,} columns.")
    # Most records are too short and plain to break a limit, and need no walk.
    if (
        len(written) > limits.CELL_CHARACTERS
        or written.count("{") + written.count("[") > limits.NESTING
        or "\\u" in written
        or "\0" in written
    ):
        for column, cell in value.items():
            check_value(row, ascii(column)[1:-1], column)
            check_value(row, column, cell)
    return row


def check_value(row: Row, column: str, value: object, depth: int = 1) -> None:
    """Refuses what is past a limit, or is not text that a database can hold."""
    if isinstance(value, str):
        check_text(row, column, value)
        try:
            value.encode()
        except UnicodeEncodeError as error:
            half = ascii(value[error.start])
            raise row.error(f"{half} is half of a character. Remove it.", column) from error
    elif isinstance(value, list | dict):
        if depth >= limits.NESTING:
            raise row.error(_TOO_DEEP, column)
        for member in [*value, *value.values()] if isinstance(value, dict) else value:
            check_value(row, column, member, depth + 1)


class _Document:
    """Walks a JSON document through a window, so that only one record is in memory."""

    def __init__(self, stream: IO[str], source: Source) -> None:
        self.stream, self.source = stream, source
        self.window, self.at, self.lines_before = "", 0, 0

    def records(self) -> Iterator[tuple[Any, str]]:
        while opening := self.peek():
            if opening == "[":
                yield from (self.value() for _ in self.members("]"))
            elif opening == "{":
                yield from self.wrapped()
            else:
                raise self.error("expected a list or an object", self.at)

    def wrapped(self) -> Iterator[tuple[Any, str]]:
        """The records under a key such as "data", or else the object itself."""
        record, written, unwrapped = {}, "", False
        for _ in self.members("}"):
            if self.peek() != '"':
                raise self.error("expected a key in double quotes", self.at)
            key, key_text = self.value()
            self.take(":")
            if key.lower() in _LIST_KEYS and self.peek() == "[" and not unwrapped:
                unwrapped = True
                yield from (self.value() for _ in self.members("]"))
                continue
            record[key], value_text = self.value()
            written += key_text + value_text
            if len(record) > limits.COLUMNS or len(written) > limits.ROW_CHARACTERS:
                raise self.error("this object is too large for one row; give a list", self.at)
        if not unwrapped:
            yield record, "{" + written

    def members(self, closing: str) -> Iterator[None]:
        self.at += 1
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.take(",")
        self.at += 1

    def take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self.error(f"expected '{mark}'", self.at)
        self.at += 1

    def peek(self) -> str:
        while True:
            space = _SPACE.match(self.window, self.at)
            self.at = space.end() if space else self.at
            if self.at < len(self.window) or not self.slide():
                return self.window[self.at : self.at + 1]

    def value(self) -> tuple[Any, str]:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self.window, self.at)
            except json.JSONDecodeError as error:
                cut_off = error.msg.startswith("Unterminated") or len(self.window) - error.pos < 16
                if cut_off and self.slide():
                    continue
                raise self.error(_cause(error), error.pos) from error
            except ValueError as error:
                raise self.error(str(error), self.at) from error
            except RecursionError as error:
                raise self.error(_TOO_DEEP.rstrip("."), self.at) from error
            # A number at the window's edge may go on beyond it.
            if len(self.window) - end > 2 or not self.slide():
                written, self.at = self.window[self.at : end], end
                return value, written

    def slide(self) -> bool:
        pending = len(self.window) - self.at
        if pending > limits.ROW_CHARACTERS:
            limit = f"a record is over the limit of {limits.ROW_CHARACTERS:,} characters"
            raise self.error(limit, self.at)
        if more := self.stream.read(max(1 << 18, pending)):
            self.lines_before += self.window.count("\n", 0, self.at)
            self.window, self.at = self.window[self.at :] + more, 0
        return bool(more)

    def error(self, cause: str, at: int) -> ValueError:
        line = self.lines_before + self.window.count("\n", 0, at) + 1
        return self.source.error(f"cannot read the JSON at line {line}: {cause}.")
