"""What pages give the renderer in static/js/reading/: an item's fields, and spans to mark.

A span is `{"start", "end", "kind", "note"}`, with offsets that count code points of the raw text.
Within an item it names its `field`, and in a list its `index`. With `source`, a position from 0, a
click on it shows that source. The kinds that have a colour are wrong, unsupported and supported.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from annotation.models import Vote
from annotation.tasks.base import Data, Task
from annotation.tasks.marks import judged_fields

Span = Mapping[str, Any]


class Judged(NamedTuple):
    """One of the texts that an item's votes are about."""

    title: str
    text: str
    spans: list[Span]


def described(task: Task) -> dict[str, Any]:
    """The task for the page's script, which must know whose words can be chosen and marked."""
    told, judged = task.describe(), {field.name for field in judged_fields(task)}
    return told | {"fields": [f | {"judged": f["name"] in judged} for f in told["fields"]]}


def marks_of(votes: Iterable[Vote], *, named: bool = False) -> list[Span]:
    """People's marks as spans. With `named`, each says whose it is."""
    return [
        mark | {"kind": "wrong", "note": f"Marked by {who}"}
        for vote in votes
        for who in [vote.annotator.name if named else "an annotator"]
        for mark in vote.marks or ()
    ]


def placed(task: Task, spans: Iterable[Span]) -> list[Span]:
    """A span that names no field is in the first judged one."""
    return [{"field": judged_fields(task)[0].name, **span} for span in spans]


def judged_texts(task: Task, data: Data, spans: Iterable[Span] = ()) -> Iterator[Judged]:
    spans = placed(task, spans)
    for field in judged_fields(task):
        value = data.get(field.name)
        own = [span for span in spans if span["field"] == field.name]
        if isinstance(value, list):
            for index, text in enumerate(value):
                yield Judged(f"{index + 1}", text, [s for s in own if s.get("index") == index])
        elif value is not None:
            bot = data.get(f"bot_{field.name}")
            yield Judged(f"{field.title} · {bot}" if bot else field.title, value, own)


def excerpt(text: str, spans: Iterable[Span], most: int) -> dict[str, Any]:
    """The `text` and `spans` of a stretch of about `most` characters that has the first span."""
    spans = sorted(spans, key=lambda span: span["start"])
    start = 0
    if spans and len(text) > most and spans[0]["end"] > most:
        # From the start of a line, or at least of a word, since Markdown is read by the line.
        first = spans[0]["start"]
        low = max(first - most // 3, 0)
        start = max(text.find("\n", low, first) + 1 or text.find(" ", low, first) + 1, low)
    end, before = start + most, "… " if start else ""
    if end < len(text):
        end = max(text.rfind(" ", end - 30, end), 0) or end
    shift = len(before) - start
    return {
        "text": f"{before}{text[start:end]}{' …' if end < len(text) else ''}",
        "spans": [
            {**span, "start": span["start"] + shift, "end": min(span["end"], end) + shift}
            for span in spans
            if span["start"] < end
        ],
    }
