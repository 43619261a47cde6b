"""Turns a chat log, in any dialect of messages, into a row for each turn or each reply."""

import hashlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from analysis.errors import InputError
from annotation.files import limits
from annotation.files.cells import parse_list
from annotation.files.exchanges import CONTEXT_TURNS, exchanges, system_messages
from annotation.files.names import fold
from annotation.files.remarks import Remarks
from annotation.files.rows import Row, as_text, quote, to_json
from annotation.tasks.messages import ATTACHMENT, Turn, is_message, read_turns

CONVERSATION = "conversation_id"
COLUMNS = {"turns": ("text", "context"), "pairs": ("question", "answer", "context")}
EARLIER_TURNS = 6
"""Three exchanges, for a row that is one turn."""

BY_REPLY = "_by_reply"
"""A format's own column: for each reply of the bot in turn, the cells that are its alone."""

_CHAT_COLUMNS = ("messages", "conversations", "conversation", "dialog", "dialogue", "turns")
_CHAT_IDS = ("conversationid", "sessionid", "chatid", "threadid", "dialogueid")
_UNKNOWN = "unknown"
_SPOKEN = ("user", "assistant", "")


def chat_column(row: Row) -> str | None:
    """A list under one of the usual names, or else any conversation that the bot ends."""
    lists = {name: found for name, c in row.values.items() if (found := _as_list(c)) is not None}
    for column in lists:
        if fold(column) in _CHAT_COLUMNS:
            return column
    for column, entries in lists.items():
        if entries and is_message(entries[0]) and fold(column) not in ("context", "history"):
            roles = _roles(row, column)
            if _UNKNOWN in roles or ("user" in roles and roles[-1] != "user"):
                return column
    return None


def has_roles(row: Row, column: str) -> bool:
    return any(_roles(row, column))


def _roles(row: Row, column: str) -> list[str]:
    """A fault is reported once the column is read, and not if it turns out to be unused."""
    try:
        return [turn.role for turn in _turns(row, column)]
    except InputError:
        return [_UNKNOWN]


def gathered_messages(rows: Iterable[Row]) -> Iterator[Row]:
    """Where each row is one message: a row for each conversation."""

    def chat_of(row: Row) -> str:
        return next((as_text(c) for name, c in row.values.items() if fold(name) in _CHAT_IDS), "")

    seen = set()
    for chat, group in groupby(rows, chat_of):
        first, *rest = group
        if chat in seen:
            raise first.error(f"conversation {quote(chat)} began earlier. Sort the rows by it.")
        seen.add(chat)
        messages = [row.values for row in (first, *rest)]
        yield Row({"id": chat, "messages": messages}, first.number, first.file)


def chat_rows(rows: Iterable[Row], column: str, shape: str, remarks: Remarks) -> Iterator[Row]:
    occurrences: Counter[str] = Counter()
    for row in rows:
        turns = _turns(row, column)
        spoken = [turn for turn in turns if turn.role in _SPOKEN]
        remarks.count("Left out {} that came with messages.", "attachment", _attachments(turns))
        rest = _other_columns(row, column, len(spoken), remarks)
        named = [name for name in rest if fold(name) in ("id", fold(CONVERSATION))]
        if not (chat := next(filter(None, [as_text(rest.pop(name)) for name in named]), "")):
            said = [(turn.speaker, turn.content) for turn in spoken if turn.content != ATTACHMENT]
            chat = hashlib.blake2b(to_json(said), digest_size=6).hexdigest()
            occurrences[chat] += 1
            chat += f".{occurrences[chat]}" if occurrences[chat] > 1 else ""
        if not any(turn.role == "system" for turn in turns):
            turns = read_turns(system_messages(row.values)) + turns
        made, own = _each_turn(spoken), list[dict[str, Any]]()
        if shape == "pairs":
            made = _pairs(_with_roles(row, column, turns, remarks), remarks)
            own = row.values.get(BY_REPLY) or []
        for number, cells in enumerate(made, 1):
            cells |= own[number - 1] if number <= len(own) else {}
            # Sources that the log gives for the whole chat come before what its tools said.
            if rest.get("sources"):
                cells.pop("sources", None)
            values = rest | {"id": f"{chat}-{number}", **cells, CONVERSATION: chat}
            yield row.laid_out(values)
            if number == 2 and rest.get("annotations"):
                remarks.count("The votes on {} as a whole go with each of its items.", "chat")


def _attachments(turns: list[Turn]) -> int:
    return sum(turn.attachments for turn in turns)


def _other_columns(row: Row, column: str, copies: int, remarks: Remarks) -> dict[str, Any]:
    """Here "system" is a prompt, and must not be taken for the bot's name."""
    renamed = {"system": "system_prompt", "context": "context (file)"}
    rest = {}
    for name, cell in row.values.items():
        if name in (column, BY_REPLY):
            continue
        if (size := len(as_text(cell))) > 5_000 and size * copies > 10 * limits.CELL_CHARACTERS:
            remarks.too_long(name)
        else:
            rest[renamed.get(fold(name), name)] = cell
    return rest


def _as_list(cell: Any) -> list[Any] | None:
    return parse_list(cell) if isinstance(cell, str) else cell if isinstance(cell, list) else None


def _turns(row: Row, column: str) -> list[Turn]:
    entries = _as_list(row.values.get(column))
    if entries is None:
        raise row.error("is not a list of turns.", column)
    try:
        turns = read_turns(entries)
    except InputError as error:
        raise row.error(str(error), column) from error
    named = (turn._replace(speaker=turn.speaker or "AB"[n % 2]) for n, turn in enumerate(turns))
    return [turn for turn in named if turn.content.strip() or turn.role == "tool"]


def _each_turn(turns: list[Turn]) -> Iterator[dict[str, Any]]:
    context: deque[str] = deque(maxlen=EARLIER_TURNS)
    for turn in turns:
        yield {"text": turn.content, "context": list(context), "speaker": turn.speaker}
        context.append(turn.content)


def _pairs(turns: list[Turn], remarks: Remarks) -> Iterator[dict[str, Any]]:
    """Each reply of the bot, with what was said to it. A chat with none is a question."""
    answered = any(turn.role == "assistant" for turn in turns)
    one = None
    for one in exchanges(turns):
        if one.shortened:
            remarks.count(
                f"The context of {{}} lacks the oldest turns of a long chat: it holds "
                f"{CONTEXT_TURNS} at most.",
                "item",
            )
        if one.answer:
            speaker = next(turn.speaker for turn in one.replies if turn.role == "assistant")
            cells = {"question": one.question, "answer": one.answer, "context": one.context}
            yield cells | one.about_the_answer() | {"speaker": speaker}
        elif answered or one.replies:
            remarks.count("Made no item of {} that the bot did not answer in words.", "user turn")
        else:
            yield {"question": one.question, "answer": None, "context": one.context}
    if one is None:
        remarks.count("Left out {} in which the user says nothing.", "chat")


def _with_roles(row: Row, column: str, turns: list[Turn], remarks: Remarks) -> list[Turn]:
    """For logs that name speakers, or nobody. Of two such speakers, the first asks."""
    speakers = list(dict.fromkeys(turn.speaker for turn in turns if not turn.role))
    if not speakers:
        return turns
    known = {turn.role for turn in turns} & {"user", "assistant"}
    if len(known) == 2:
        cause = f"beside the user and the bot, the role of {quote(speakers[0])} is unknown."
        raise row.error(f"{cause} The roles are system, user, assistant and tool.", column)
    if not known:
        remarks.count(
            "Warning: in {}, nothing says who is the user and who the bot. "
            "The first speaker was taken for the user.",
            "chat",
        )
    asking = None if "user" in known else speakers[0]
    return [
        turn._replace(role=turn.role or ("user" if turn.speaker == asking else "assistant"))
        for turn in turns
    ]
