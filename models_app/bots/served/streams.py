"""The events of a streamed reply: server-sent events, or a line of JSON for each."""

import json
import re
from typing import NamedTuple

_SSE = "text/event-stream"
_LINES = ("application/x-ndjson", "application/jsonl")
_DONE = "[DONE]"


class Event(NamedTuple):
    name: str
    data: str


def is_over(received: bytes | bytearray, kind: str) -> bool:
    """Some servers leave the connection open after their last event."""
    return kind == _SSE and bool(re.search(rb"(\A|[\r\n])data: ?\[DONE\]\s+\Z", received[-32:]))


def events_in(text: str, kind: str) -> list[Event] | None:
    """None if a reply of this content type is no stream. EOFError if it ends within a line."""
    if kind not in (_SSE, *_LINES):
        return None
    # Not `splitlines`, which also splits at characters that an answer may hold.
    lines = re.split(r"\r\n|\r|\n", text)
    if (last := lines[-1].removeprefix("data:").strip()) not in ("", _DONE):
        try:
            json.loads(last)
        except (ValueError, RecursionError):
            raise EOFError from None
    if kind in _LINES:
        return [Event("", line) for line in lines if line.strip()]
    events, name, data = [], "", []
    for line in [*lines, ""]:
        field, _, value = line.partition(":")
        if field == "data":
            data.append(value.removeprefix(" "))
        elif field == "event":
            name = value.strip()
        elif not line:
            if data == [_DONE]:
                break
            if data:
                events.append(Event(name, "\n".join(data)))
            name, data = "", []
    return events
