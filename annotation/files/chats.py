"""Turns chat logs (OpenAI, ShareGPT, ParlAI, plain lists of turns) into one row a turn or pair."""

import hashlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from annotation.files.cells import parse_list
from annotation.files.names import fold
from annotation.files.rows import Row, as_text, quote, to_json

CONVERSATION = "conversation_id"
COLUMNS = {"turns": ("text", "context"), "pairs": ("question", "answer", "context")}
CONTEXT_TURNS = 6
"""Three exchanges. Keeping them all would make a long chat's items grow with its square."""

COPIED_CHARACTERS = 5_000

_CHAT_COLUMNS = ("messages", "conversations", "conversation", "dialog", "dialogue", "turns")
_NOT_SPOKEN = {"system", "developer", "context", "tool", "function", "function_call", "observation"}
_PEOPLE = {"user", "human", "human_evaluator", "prompter", "customer"}
_BOTS = {"assistant", "gpt", "chatgpt", "bot", "model", "bard", "bing"}


class Turn(NamedTuple):
    speaker: str
    text: str


def chat_column(row: Row) -> str | None:
    for column, cell in row.values.items():
        if fold(column) in _CHAT_COLUMNS and _as_list(cell) is not None:
            return column
    return None


def message_text(message: Any) -> str | None:
    """What a message says, or None if it is no message."""
    if not isinstance(message, dict):
        return None if isinstance(message, list) else as_text(message)
    for key in ("content", "value", "text", "utterance", "message"):
        if key in message:
            said = message[key]
            if isinstance(said, list):  # OpenAI's parts, of which some are pictures.
                return "\n".join(filter(None, map(message_text, said)))
            return message_text(said)
    return "" if "tool_calls" in message or "function_call" in message else None


def chat_rows(rows: Iterable[Row], column: str, shape: str) -> Iterator[Row]:
    occurrences: Counter[str] = Counter()
    for row in rows:
        turns = list(_turns(row, column))
        # What else a log holds is copied to each of its rows, so it has to be small. Here
        # "system" is a prompt, and must not be taken for the bot's name.
        rest = {
            "system_prompt" if fold(name) == "system" else name: cell
            for name, cell in row.values.items()
            if name != column
            and fold(name) != "context"
            and len(as_text(cell)) <= COPIED_CHARACTERS
        }
        named = [name for name in rest if fold(name) in ("id", fold(CONVERSATION))]
        if not (chat := next(filter(None, [as_text(rest.pop(name)) for name in named]), "")):
            chat = hashlib.blake2b(to_json(list(map(tuple, turns))), digest_size=6).hexdigest()
            occurrences[chat] += 1
            chat += f".{occurrences[chat]}" if occurrences[chat] > 1 else ""
        for number, cells in enumerate((_pairs if shape == "pairs" else _each_turn)(turns), 1):
            values = rest | {"id": f"{chat}-{number}", **cells, CONVERSATION: chat}
            yield Row(values, row.number, row.file)


def _as_list(cell: Any) -> list[Any] | None:
    return parse_list(cell) if isinstance(cell, str) else cell if isinstance(cell, list) else None


def _turns(row: Row, column: str) -> Iterator[Turn]:
    entries = _as_list(row.values.get(column))
    if entries is None:
        raise row.error("is not a list of turns.", column)
    # ParlAI groups turns in pairs.
    messages = [m for entry in entries for m in (entry if isinstance(entry, list) else [entry])]
    for index, message in enumerate(messages):
        if (text := message_text(message)) is None:
            raise row.error(f"turn {index + 1} has no text: {quote(as_text(message))}.", column)
        keys = ("role", "from", "speaker", "author", "id") if isinstance(message, dict) else ()
        speaker = next((as_text(message[k]) for k in keys if message.get(k)), "AB"[index % 2])
        if text.strip() and speaker.lower() not in _NOT_SPOKEN:
            yield Turn(speaker, text)


def _each_turn(turns: list[Turn]) -> Iterator[dict[str, Any]]:
    context: deque[str] = deque(maxlen=CONTEXT_TURNS)
    for turn in turns:
        yield {"text": turn.text, "context": list(context), "speaker": turn.speaker}
        context.append(turn.text)


def _pairs(turns: list[Turn]) -> Iterator[dict[str, Any]]:
    """Each reply of the bot, with what was said to it. Of two unknown speakers, the first asks."""
    speakers = list(dict.fromkeys(turn.speaker for turn in turns))
    asking = {s for s in speakers if s.lower() in _PEOPLE} or {
        *[s for s in speakers if s.lower() not in _BOTS][:1]
    }
    start = 0
    for index, turn in enumerate(turns):
        if turn.speaker in asking:
            continue
        if asked := turns[start:index]:
            yield {
                "question": "\n".join(t.text for t in asked),
                "answer": turn.text,
                "context": [t.text for t in turns[max(0, start - CONTEXT_TURNS) : start]],
                "speaker": turn.speaker,
            }
        start = index + 1
