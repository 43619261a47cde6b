"""Reads JSON Lines and JSON documents, a record at a time.

The standard decoder is used because it alone can keep a number as it was written.
"""

import json
import math
import re
from collections.abc import Generator, Iterator
from typing import IO, Any

from annotation.files import limits
from annotation.files.rows import Row, Written, error_at, quote
from annotation.files.source import Source, Text, bounded_lines, limit_passed
from annotation.files.tables import check_text
from annotation.tasks.messages import is_message

_LIST_KEYS = {"data", "items", "rows", "records", "results", "examples", "tasks", "votes"}
# Where other tools keep their records. OTLP nests its spans in two levels of groups.
_TOOL_LISTS = {"testCases", "conversationalTestCases", "test_results", "traces"}
_TOOL_WRAPPERS = {"results", "testRunData"}
_SPAN_GROUPS = {
    *("resourceSpans", "resource_spans", "batches", "scopeSpans", "scope_spans"),
    *("resourceLogs", "resource_logs", "scopeLogs", "scope_logs", "instrumentationLibrarySpans"),
}
_OTLP = re.compile(r'(?:\[\s*)?\{\s*"(?:resource(?:Spans|Logs|_spans|_logs)|batches)"\s*:\s*\[')
_OBJECTS = re.compile(r"\[\s*\{")
_TOOL_DOCUMENT = re.compile(
    r'\{\s*"(?:evalId"|testRunData"|version":\s*\d,\s*"status":\s*"\w+",\s*"eval")'
)
_Record = tuple[Any, str, dict[str, Any] | None]
"""A value, its text, and what stood around its list."""
# Comment lines, and the fence around JSON copied from a chat, are passed over as space is.
_SPACE = re.compile(r"(?:[ \t\r\n]++|(?://|#|```)[^\r\n]*+)*+")
START = re.compile(_SPACE.pattern + r"""(\{\s*["}']|\[\s*[{\["\]])""")
_NOT_TEXT = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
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
    head = _SPACE.sub("", head, count=1).strip()
    first, _, rest = head.partition("\n")
    is_otlp = bool(_OTLP.match(head))
    # These have hundreds of objects to a record, and may be one line of any length.
    is_deep = is_otlp or _TOOL_DOCUMENT.match(head)
    one_a_line = (
        not is_deep
        and first.startswith("{")
        and (
            rest.lstrip().startswith("{")
            or (text.source.suffix != ".json" and first.strip() != "{")
        )
    )
    if one_a_line:
        text.source.check_rows(text.lines, "lines")
    elif not is_deep:
        text.source.check_rows(text.braces, "objects")
    with text.open() as stream:
        if one_a_line:
            yield from _lines(stream, text.source)
            return
        # Spans have no numbers to keep as written, and are checked once they are items.
        document = _Document(stream, text.source, json.JSONDecoder() if is_otlp else DECODER)
        for number, (value, written, outer) in enumerate(document.records(), 1):
            text.source.check_rows(number, "records")
            row = checked_row(text.source.label, number, value, "" if is_otlp else written)
            row.outer = outer
            yield row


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
        yield checked_row(file, number, value, line)


def _cause(error: json.JSONDecodeError) -> str:
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")


def checked_row(file: str, number: int, value: object, written: str) -> Row:
    if isinstance(value, str):
        value = {"text": value}
    elif isinstance(value, list) and value and is_message(value[0]):
        value = {"messages": value}
    if not isinstance(value, dict):
        raise error_at(
            file, number, f'expected an object such as {{"id": 1}}, not {quote(written)}.'
        )
    row = Row(value, number, file, is_short=0 < len(written) <= limits.CELL_CHARACTERS)
    if len(value) > limits.COLUMNS:
        raise row.error(f"over the limit of {limits.COLUMNS:,} columns.")
    # Most records are too short and plain to break a limit, and need no walk.
    if (
        written.count("{") + written.count("[") > limits.NESTING
        or _NOT_TEXT.search(written)
        or "\0" in written
    ):
        for column, cell in value.items():
            check_value(row, ascii(column)[1:-1], column)
            check_value(row, column, cell)
    return row


def check_value(row: Row, column: str, value: object, depth: int = 1) -> None:
    """Refuses what is nested too deeply, or is not text that a database can hold."""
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

    def __init__(self, stream: IO[str], source: Source, decoder: json.JSONDecoder) -> None:
        self.stream, self.source, self.decoder = stream, source, decoder
        self.window, self.at, self.lines_before = "", 0, 0

    def records(self) -> Iterator[_Record]:
        while opening := self.peek():
            if opening == "[" and _OTLP.match(self.window, self.at):
                for _ in self.members("]"):
                    yield from self.wrapped({})
            elif opening == "[":
                yield from ((*self.value(), None) for _ in self.members("]"))
            elif opening != "{":
                raise self.error("expected a list or an object", self.at)
            elif whole := (yield from self.wrapped({})):
                yield (*whole, None)

    def wrapped(
        self, outer: dict[str, Any], depth: int = 1
    ) -> Generator[_Record, None, tuple[dict[str, Any], str] | None]:
        """Yields the records under a key such as "data". With none, returns the object itself."""
        record: dict[str, Any] = {}
        written, unwrapped = "", False
        if self.peek() != "{" or depth >= limits.NESTING:
            raise self.error("expected an object" if depth < limits.NESTING else _TOO_DEEP, self.at)
        for _ in self.members("}"):
            if self.peek() != '"':
                raise self.error("expected a key in double quotes", self.at)
            key, key_text = self.value()
            self.take(":")
            opening, around = self.peek(), outer | record
            is_list = key in _TOOL_LISTS
            if key == "samples":
                is_list = "eval" in record or bool(_OBJECTS.match(self.window, self.at))
            is_list |= key in ("spans", "logRecords", "log_records") and depth > 1
            if opening == "[" and (is_list or (key.lower() in _LIST_KEYS and not unwrapped)):
                unwrapped = True
                yield from ((*self.value(), around) for _ in self.members("]"))
            elif opening == "[" and key in _SPAN_GROUPS:
                unwrapped = True
                for _ in self.members("]"):
                    yield from self.wrapped(around, depth + 1)
            elif inner := (
                (yield from self.wrapped(around, depth + 1))
                if opening == "{" and key in _TOOL_WRAPPERS
                else self.value()
            ):
                record[key], written = inner[0], written + key_text + inner[1]
            else:
                unwrapped = True
            if len(record) > limits.COLUMNS or len(written) > limits.ROW_CHARACTERS:
                raise self.error("this object is too large for one row; give a list", self.at)
        return None if unwrapped else (record, "{" + written)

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
                value, end = self.decoder.raw_decode(self.window, self.at)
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
        if pending > limits.ROW_VALUES and (limit := limit_passed(self.window[self.at :])):
            raise self.error(f"a record is over the limit of {limit}", self.at)
        if more := self.stream.read(max(1 << 18, pending)):
            self.lines_before += self.window.count("\n", 0, self.at)
            self.window, self.at = self.window[self.at :] + more, 0
        return bool(more)

    def error(self, cause: str, at: int) -> ValueError:
        line = self.lines_before + self.window.count("\n", 0, at) + 1
        return self.source.error(f"cannot read the JSON at line {line}: {cause}.")
