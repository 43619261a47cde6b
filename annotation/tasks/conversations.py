"""An item as what was said to a bot, what it was given to answer from, and what it said back.

`context` and `sources` are stored as they were given. `turns_of` and `sources_of` give the one
form that pages, bots and judges read.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.tasks.messages import Turn, is_simple, read_turns

Message = dict[str, str]
"""`role` (system, user, assistant, tool_call or tool) and `content`."""

SourceText = dict[str, str]
"""`text`, `title` and `url`. Those that were not given are empty."""

_SOURCE_KEYS = {
    "text": ("text", "content", "page_content", "pageContent", "passage", "snippet", "body"),
    "title": ("title", "name", "filename", "file_name"),
    "url": ("url", "uri", "link", "source"),
}


def members(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value] if value else []


def is_plain(context: Any) -> bool:
    """Whether a context is texts alone, which do not say who speaks."""
    return all(isinstance(turn, str) for turn in members(context))


def turns_of(context: Any, last: str = "assistant") -> list[Message]:
    """The turns of a context in any dialect, without reasoning. Raises InputError.

    Where it names no roles the speakers alternate, and `last` speaks last.
    """
    turns: list[Turn] = []
    for turn in reversed(read_turns(members(context))):
        if turn.role != "reasoning":
            turns.append(turn := turn if turn.role else turn._replace(role=last))
            last = {"user": "assistant", "assistant": "user"}.get(turn.role, last)
    return [{"role": turn.role, "content": turn.content} for turn in reversed(turns)]


def spoken(context: Any) -> list[str]:
    """What the user and the bot said in a context."""
    if is_plain(context):
        return members(context)
    if all(map(is_simple, context)):
        return [turn["content"] for turn in context if turn["role"] != "system"]
    return [t["content"] for t in turns_of(context) if t["role"] in ("user", "assistant")]


def sources_of(sources: Any) -> list[SourceText]:
    return [_source(one) for one in members(sources) if one is not None]


def _source(given: Any) -> SourceText:
    found = dict.fromkeys(_SOURCE_KEYS, "")
    if isinstance(given, Mapping):
        about = given.get("metadata")
        known = {**about, **given} if isinstance(about, Mapping) else given
        for name, keys in _SOURCE_KEYS.items():
            found[name] = next((known[k] for k in keys if isinstance(known.get(k), str)), "")
    if not any(found.values()):
        found["text"] = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    return found


@dataclass(frozen=True)
class Conversation:
    turns: Sequence[Any]
    """The context's members, and last the question."""
    reply: str | None = None
    bot: str = ""
    sources: Sequence[SourceText] = ()

    @property
    def question(self) -> str:
        return next(reversed(spoken(self.turns)), "")

    @property
    def messages(self) -> list[Message]:
        """What to ask a bot: system, user and assistant turns, no two neighbours of one role.

        The tools were another bot's, so their turns are left out. Many chat templates refuse a chat
        that the user does not open, so a plain text before the user's first one joins it.
        """
        turns = turns_of(self.turns, last="user")
        if turns and is_plain(self.turns):
            turns[0]["role"] = "user"
        messages: list[Message] = []
        for turn in turns:
            if messages and messages[-1]["role"] == turn["role"]:
                messages[-1]["content"] += "\n" + turn["content"]
            elif not turn["role"].startswith("tool"):
                messages.append(turn)
        return messages
