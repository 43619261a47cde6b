"""Cells that hold messages, where an item has a text: a request as its question, a response as
its answer, two conversations as its sides.
"""

from collections.abc import Mapping
from typing import Any

from analysis.errors import InputError
from annotation.files.cells import parse_cell
from annotation.files.exchanges import exchanges, last_exchange, system_messages, turns_in
from annotation.files.rows import Row
from annotation.tasks.conversations import is_plain, members
from annotation.tasks.messages import Turn, read_turns

_UNFOLDED = ("question", "answer", "a", "b")


def unfold(row: Row, found: Mapping[str, str]) -> dict[str, Any]:
    """The texts, context and sources in a row's messages, by field. Most rows have none."""
    cells = {}
    for name in _UNFOLDED:
        cell = row.values.get(found.get(name, ""))
        if cell and (not isinstance(cell, str) or cell[0] in "[{"):
            cells[name] = parse_cell(cell)
    if not cells:
        return {}
    turns = {name: _turns(row, found[name], cell, name) for name, cell in cells.items()}
    given = parse_cell(row.values.get(found.get("context", "")))
    if "a" in cells and "b" in cells:
        return _sides(cells, turns, given)
    if (asked := turns.get("question")) and asked[0].role != "system":
        others = {name: cell for name, cell in row.values.items() if name not in found.values()}
        asked = [*read_turns(system_messages(others)), *asked]
    return _exchange(asked, turns.get("answer"), given, found)


def _turns(row: Row, column: str, cell: Any, name: str) -> list[Turn] | None:
    """A text may be JSON that only looks like a message, as a bot's structured answer does."""
    is_text = isinstance(row.values[column], str)
    try:
        turns = turns_in(cell)
    except InputError as error:
        if is_text and not (isinstance(cell, list) and "content" in cell[0]):
            return None
        raise row.error(str(error), column) from error
    speaker = "user" if name == "question" else "assistant"
    return None if is_text and all(turn.role != speaker for turn in turns or ()) else turns


def _exchange(
    asked: list[Turn] | None, answered: list[Turn] | None, context: Any, found: Mapping[str, str]
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if asked is not None:
        one = last_exchange(asked)
        values = {"question": one.question, **one.about_the_answer()}
        if one.context:
            values["context"] = [*members(context), *one.context]
        if one.answer and "answer" not in found:
            values["answer"] = one.answer
    if answered is not None:
        # A response goes on from the request, unless it repeats the whole conversation.
        repeats = any(turn.role == "user" for turn in answered)
        one = last_exchange(answered if repeats else [*(asked or ()), *answered])
        values |= {"answer": one.answer, **one.about_the_answer()}
    return values


def _sides(
    cells: Mapping[str, Any], turns: Mapping[str, list[Turn] | None], context: Any
) -> dict[str, Any]:
    """Two bots that were each asked the same things: a side is all of one bot's replies."""
    first, second = turns["a"], turns["b"]
    if first is not None and second is not None:
        each = [list(exchanges(side)) or [last_exchange(side)] for side in (first, second)]
        replies = [[one.answer for one in side] for side in each]
        opening, asked = each[0][0].context, [one.question for one in each[0] if one.question]
    elif all(
        isinstance(one, list) and len(one) == len(context) and is_plain([t or "" for t in one])
        for one in (context, cells["a"], cells["b"])
    ):
        replies, opening, asked = [cells["a"], cells["b"]], [], context
    else:
        return {}
    values: dict[str, Any] = {
        name: "\n\n".join(filter(None, side)) for name, side in zip("ab", replies, strict=True)
    }
    if asked:
        values["context"] = [*opening, *({"role": "user", "content": text} for text in asked)]
    return values
