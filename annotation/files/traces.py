"""Turns traces into a row for each reply that a user saw.

A trace's spans may lie anywhere in a file, so they wait in a scratch database.
"""

import pickle
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import orjson

from analysis.errors import InputError
from annotation.files.cells import parse_cell
from annotation.files.chats import CONVERSATION
from annotation.files.exchanges import Exchange, last_exchange, turns_in
from annotation.files.records import check_value
from annotation.files.remarks import Remarks
from annotation.files.rows import Row, as_text, error_at, to_json
from annotation.files.spans import Span
from annotation.tasks.conversations import members, sources_of
from annotation.tasks.messages import Turn

_SAID_UNDER = {
    "user": (
        *("question", "query", "input", "user_input", "message", "user_message", "prompt", "text"),
        *("query_str", "inputs", "kwargs", "args"),
    ),
    "assistant": (
        *("answer", "output", "response", "reply", "result", "text", "content", "completion"),
        *("outputs", "final_output", "message"),
    ),
}


class _Entry(NamedTuple):
    """What is held in memory of each span of one trace."""

    trace: str
    id: str
    parent: str
    kind: str
    start: float
    end: float
    number: int
    about: bytes
    rowid: int


class _Reply(NamedTuple):
    entry: _Entry
    name: str
    exchange: Exchange


def trace_rows(
    rows: Iterable[Row], spans_in: Callable[[Row], Iterator[Span]], remarks: Remarks
) -> Iterator[Row]:
    file, made = "", 0
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE spans (trace, id, parent, kind, start, end, number, about)")
        db.execute("CREATE TABLE bodies (span)")
        for row in rows:
            file = row.file
            try:
                for s in spans_in(row):
                    entry = (
                        s.trace,
                        s.id,
                        s.parent,
                        s.kind,
                        s.start,
                        s.end,
                        row.number,
                        to_json(s.about),
                    )
                    db.execute("INSERT INTO spans VALUES (?, ?, ?, ?, ?, ?, ?, ?)", entry)
                    db.execute("INSERT INTO bodies VALUES (?)", [pickle.dumps(s)])
            except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
                raise row.error(f"is not laid out as a span is ({error!r:.100}).") from error

        def load(entry: _Entry) -> Span:
            (body,) = db.execute(
                "SELECT span FROM bodies WHERE rowid = ?", [entry.rowid]
            ).fetchone()
            span: Span = pickle.loads(body)
            return span

        ordered = db.execute(
            """SELECT *, rowid FROM spans
               ORDER BY MIN(rowid) OVER (PARTITION BY trace), start, end DESC, rowid"""
        )
        for _, entries in groupby(map(_Entry._make, ordered), itemgetter(0)):
            # An exporter that retries sends a span twice.
            trace = _Trace(list({e.id: e for e in entries}.values()), load, file, remarks)
            for row in trace.rows():
                made += 1
                yield row
    if not made:
        raise InputError(
            f"{file}: no trace holds both a question and a reply. Most instrumentation records "
            "the content of messages only when told to, and some puts it in logs and not in spans."
        )


class _Trace:
    def __init__(
        self, entries: list[_Entry], load: Callable[[_Entry], Span], file: str, remarks: Remarks
    ) -> None:
        self.entries, self.load, self.file, self.remarks = entries, load, file, remarks
        self.by_id = {entry.id: entry for entry in entries}
        self.children = defaultdict(list)
        for entry in entries:
            self.children[entry.parent if entry.parent in self.by_id else None].append(entry)

    def rows(self) -> Iterator[Row]:
        replies = self.seen_by_the_user(self.outermost())
        self.remarks.count("Left out {} with no reply to a user.", "trace", not replies)
        rest = iter(sorted(self.entries, key=lambda entry: entry.end))
        entry = next(rest, None)
        for reply in replies:
            # What ended after the reply before, and by the end of this one, led to it.
            steps = []
            while entry and entry.end <= reply.entry.end:
                steps.append(entry)
                entry = next(rest, None)
            yield self.row(reply, steps)

    def outermost(self) -> list[_Reply]:
        """The spans that take a question and give an answer, and lie within no other such."""
        found, waiting = [], self.children[None][:]
        while waiting:
            entry = waiting.pop()
            if entry.kind not in ("model", "step"):
                continue
            if reply := self.reply(entry):
                found.append(reply)
            else:
                waiting += self.children[entry.id]
        return sorted(found, key=lambda reply: reply.entry.end)

    def reply(self, entry: _Entry) -> _Reply | None:
        span = self.load(entry)
        try:
            asked, answered = _said(span.input, "user"), _said(span.output, "assistant")
        except InputError as error:
            raise error_at(self.file, entry.number, str(error)) from error
        if not answered:
            return None
        repeats = any(turn.role == "user" for turn in answered)
        one = last_exchange(answered if repeats else [*asked, *answered])
        return _Reply(entry, span.name, one) if one.question and one.is_finished else None

    def seen_by_the_user(self, replies: list[_Reply]) -> list[_Reply]:
        """The last reply, and earlier ones that are no step towards a later one.

        Those are the ones that a later conversation goes on from, and those of the same part of the
        application to another question.
        """
        searched = any(entry.kind == "retrieval" for entry in self.entries)
        kept: list[_Reply] = []
        for reply in reversed(replies):
            if not kept or _is_peer(reply, kept[-1], searched):
                kept.append(reply)
        inner = len(replies) - len(kept)
        self.remarks.count("Took {} for steps towards a reply, and not for replies.", "call", inner)
        return kept[::-1]

    def row(self, reply: _Reply, steps: list[_Entry]) -> Row:
        one, entry = reply.exchange, reply.entry
        calls = [step for step in steps if step.kind == "model" and step is not entry]
        context, given = one.context, one.about_the_answer()
        writer = entry if entry.kind == "model" or not calls else calls[-1]
        # An application's own span seldom has the history that it sent to the model.
        for call in reversed(calls) if entry.kind != "model" else ():
            if (inner := self.reply(call)) and inner.exchange.answer.endswith(one.answer):
                writer, context = call, context or inner.exchange.context
                given = inner.exchange.about_the_answer() | given
                break
        about: dict[str, Any] = {}
        for each in (writer, entry, *self.above(entry), *steps):
            for name, value in orjson.loads(each.about).items():
                # An embedding model is not the bot.
                if value is not None and (name != "model" or each.kind in ("model", "step")):
                    about.setdefault(name, value)
        if sources := self.documents(steps) or given.get("sources") or self.results(steps):
            given["sources"] = sources
        values = {
            "id": entry.trace if entry.end == float("inf") else f"{entry.trace}-{entry.id}",
            "context": context,
            "question": one.question,
            "answer": one.answer,
            **given,
            "bot": about.get("model"),
            "time": _moment(entry.start),
            CONVERSATION: as_text(about.get("session")) or entry.trace,
            "trace": entry.trace,
        }
        row = Row(about | values, entry.number, self.file)
        for column, cell in row.values.items():
            check_value(row, column, cell)
        return row

    def above(self, entry: _Entry) -> Iterator[_Entry]:
        for _ in self.entries:
            if entry.parent not in self.by_id:
                return
            yield (entry := self.by_id[entry.parent])

    def documents(self, steps: list[_Entry]) -> list[dict[str, str]]:
        """What a ranker kept, or else all that was retrieved, each once."""
        for kind in ("ranking", "retrieval"):
            found = {}
            for span in (self.load(step) for step in steps if step.kind == kind):
                listed = parse_cell(span.documents or span.output)
                if isinstance(listed, dict):
                    listed = next((v for v in listed.values() if isinstance(v, list)), listed)
                for source in sources_of(list(map(_document, members(listed)))):
                    found[source["text"]] = {name: text for name, text in source.items() if text}
            if found:
                return list(found.values())
        return []

    def results(self, steps: list[_Entry]) -> list[dict[str, str]]:
        tools = (self.load(step) for step in steps if step.kind == "tool")
        return [{"text": as_text(tool.output), "title": tool.name} for tool in tools if tool.output]


def _document(given: Any) -> Any:
    if not isinstance(given := parse_cell(given), dict):
        return given
    given = given.get("kwargs") or given.get("node") or given
    return {**given, "metadata": parse_cell(given.get("metadata"))}


def _is_peer(reply: _Reply, later: _Reply, searched: bool) -> bool:
    one, other = reply.exchange, later.exchange
    if any(one.answer.endswith(t["content"]) for t in other.context if t["role"] == "assistant"):
        return True
    prompts = [[t for t in each.context if t["role"] == "system"] for each in (one, other)]
    if reply.name != later.name or prompts[0] != prompts[1] or one.question == other.question:
        return False
    # Bare calls of a model look alike, so one that may have fed the other is taken for a step.
    is_bare = reply.entry.kind == "model" and not prompts[0]
    return not (is_bare and (searched or one.answer in other.question))


def _said(value: Any, role: str, depth: int = 0) -> list[Turn]:
    """The turns in a span's input or output: messages, a text, or either under a usual key."""
    if (turns := turns_in(value)) is not None:
        return turns
    inner = parse_cell(value)
    if isinstance(inner, str):
        return turns_in({"role": role, "content": inner}) or []
    if depth > 3 or not isinstance(inner, list | dict):
        return []
    if isinstance(inner, list):
        return _said(inner[0], role, depth + 1) if len(inner) == 1 else []
    keys = [key for key in _SAID_UNDER[role] if key in inner]
    for key in keys or (inner if len(inner) == 1 and depth else ()):
        if turns := _said(inner[key], role, depth + 1):
            history = turns_in(inner.get("chat_history") or inner.get("history")) or []
            return [*history, *turns] if role == "user" else turns
    return []


def _moment(seconds: float) -> str | None:
    is_known = 0 < seconds < 1e11
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds") if is_known else None
