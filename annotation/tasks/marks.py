"""What an annotator may add to a vote: marks on the words that are wrong, and a comment.

A mark's `start` and `end` count Unicode code points of the raw text, as Python's slices do.
"""

from typing import Any, NamedTuple

from analysis.errors import InputError
from annotation.tasks.base import Data, Field, Task
from annotation.tasks.questions import MAX_TEXT
from annotation.tasks.shapes import list_of, mapping_of, text_of

MAX_MARKS = 100

Mark = dict[str, Any]
"""`field`, `start`, `end` and `text`. In a field that is a list, also `index`, from 0."""


class Notes(NamedTuple):
    """None leaves that part of a stored vote as it is."""

    marks: list[Mark] | None = None
    comment: str | None = None


def judged_fields(task: Task) -> list[Field]:
    """The fields that a vote is about, and whose words can be marked."""
    shown = [f for f in task.fields if f.shown and f.kind in ("text", "texts")]
    return [f for f in shown if f.generated or f.look in ("focus", "side")] or shown


def clean_notes(task: Task, data: Data, marks: Any, comment: Any, seed: int = 0) -> Notes:
    """In their stored form. `seed` is the one that the item was shown by. Raises InputError."""
    if marks is not None:
        given = (_mark(task, data, one, seed) for one in list_of(marks, "marks", 0, MAX_MARKS))
        unique = {(m["field"], m.get("index", 0), m["start"], m["end"]): m for m in given}
        marks = [unique[place] for place in sorted(unique)]
    return Notes(marks, None if comment is None else text_of(comment, "comment", MAX_TEXT))


def _mark(task: Task, data: Data, given: Any, seed: int) -> Mark:
    given = mapping_of(given, "A mark", ("field", "index", "start", "end", "text"))
    names = [field.name for field in judged_fields(task) if field.name in data]
    name = given.get("field") or (names[0] if len(names) == 1 else None)
    if name not in names:
        raise InputError(f"A mark’s field must be one of {', '.join(names)}, not {name!r:.60}.")
    mark: Mark = {"field": task.stored_field(name, seed)}
    text = data[mark["field"]]
    if isinstance(text, list):
        mark["index"] = _position(given, "index", len(text) - 1)
        text = text[mark["index"]]
    if (words := given.get("text")) is None:
        start, end = _position(given, "start", len(text)), _position(given, "end", len(text))
    else:
        start = _nearest(text, words, _position(given, "start", 10**9))
        end = start + len(words)
    if start >= end:
        raise InputError("A mark’s end must be greater than its start.")
    return mark | {"start": start, "end": end, "text": text[start:end]}


def _position(given: Data, name: str, most: int) -> int:
    digits = str(given.get(name))
    if not (digits.isdecimal() and len(digits) < 11 and int(digits) <= most):
        raise InputError(
            f"A mark’s {name} must be a whole number from 0 to {most:,}, not {digits:.60}."
        )
    return int(digits)


def _nearest(text: str, words: Any, start: int) -> int:
    """Words say more than offsets, which masking and other tools' ways of counting shift."""
    if isinstance(words, str):
        found = {text.find(words, start), text.rfind(words, 0, start + len(words))} - {-1}
        if found:
            return min(sorted(found), key=lambda at: abs(at - start))
    raise InputError(f"The marked words {words!r:.60} are not in the text.")
