"""The one reader of the formats that `tool_formats` describes."""

import pickle
import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from typing import Any

from analysis.errors import InputError
from annotation.files.cells import parse_cell, parse_list
from annotation.files.exchanges import last_exchange, turns_in
from annotation.files.names import fold
from annotation.files.remarks import Remarks
from annotation.files.rows import Row, as_text, quote
from annotation.files.tool_formats import TOOL_FORMATS, Join, ToolFormat
from annotation.files.tool_paths import follow

_MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError)


def tool_format(row: Row, fields: Collection[str]) -> ToolFormat | None:
    for form in (one for one in TOOL_FORMATS if one.needs in ("", *fields)):
        with suppress(*_MISSHAPEN):
            if follow(f"!!({form.when})", _record(row, form)):
                return form
    return None


def result_rows(
    rows: Iterable[Row], form: ToolFormat, taken: Collection[str], remarks: Remarks
) -> Iterator[Row]:
    """`taken` has the folded names that would make a column one of the item's fields."""
    named = set(re.findall(r"(?<![\w.'])\w+", " ".join([*form.columns.values(), *form.spread])))
    wanted = None
    for row in _joined(rows, form.join, remarks) if form.join else rows:
        record = _record(row, form)
        try:
            same = form.same and follow(form.same, record)
            if (wanted := wanted or same) != same:
                remarks.count(f"Left out {{}} whose {form.same} is {quote(same)}.", "repeated row")
                continue
            values = {name: follow(path, record) for name, path in form.columns.items()}
            others = [follow(path, record) for path in form.spread]
            for path, sentence in form.warning.items():
                remarks.count(sentence, "row", follow(f"!!({path})", record))
        except _MISSHAPEN as error:
            raise row.error(f"is not laid out as {form.name} ({error!s:.100}).") from error
        if "answer" in values and not (values["question"] or _has_words(values["answer"])):
            remarks.count("Left out {} with neither a question nor an answer.", "row")
            continue
        own = {name: cell for name, cell in row.values.items() if name not in named}
        for name, cell in own.items():
            if form.flat or not isinstance(cell, list | dict):
                values.setdefault(name, cell)
            elif cell:
                remarks.unread[name] = None
        texts = [value for value in values.values() if isinstance(value, str | list)]
        for more in (one for one in others if isinstance(one, dict)):
            for name, cell in more.items():
                if name in values or fold(name) in taken:
                    # Such as a variable `question`, unless it has become the question already.
                    values |= {} if cell in texts else {f"{name} (file)": cell}
                else:
                    values[name] = cell
        yield row.laid_out(values)


def _has_words(answer: Any) -> bool:
    """A response has none where the model ran out of tokens while reasoning."""
    if isinstance(answer, dict):
        with suppress(InputError):  # Reading the item reports it, with its row.
            if (turns := turns_in(answer)) is not None:
                return bool(last_exchange(turns).answer)
    return bool(answer)


def _record(row: Row, form: ToolFormat) -> dict[str, Any]:
    """Saved again as a table, a record's lists and objects are spelt in its cells."""
    return {**(row.values if form.flat else _parsed(row.values)), "_outer": row.outer}


def _parsed(values: dict[str, Any]) -> dict[str, Any]:
    if isinstance(values.get("request"), dict):
        own = {name: cell for name, cell in values.items() if name != "request"}
        return _parsed(own) | {"request": _parsed(values["request"])}
    if any(isinstance(cell, list | dict) for cell in values.values()):
        return values
    return {name: parse_list(as_text(c)) or parse_cell(c) for name, c in values.items()}


def _joined(rows: Iterable[Row], join: Join, remarks: Remarks) -> Iterator[Row]:
    """Either kind may come first, so both wait in a scratch database."""
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE rows (key, asks, row)")
        db.executemany(
            "INSERT INTO rows VALUES (?, ?, ?)",
            (
                (
                    as_text(r.values.get(join.key)),
                    bool(follow(join.is_request, r.values)),
                    pickle.dumps(r),
                )
                for r in rows
            ),
        )
        db.execute("CREATE INDEX by_key ON rows (key, asks)")
        for asks, own, other in db.execute(
            """SELECT asks, row, (SELECT row FROM rows WHERE key = one.key AND asks = NOT one.asks)
               FROM rows one ORDER BY rowid"""
        ):
            row = pickle.loads(own)
            if asks and not other:
                yield Row({"request": row.values}, row.number, row.file, origin=row.values)
            elif other and not asks:
                row.values["request"] = pickle.loads(other).values
                yield row
            elif not asks:
                if join.needed:
                    raise row.error(join.lacking)
                remarks.count(join.lacking, "row")
                yield row
