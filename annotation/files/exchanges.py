"""A conversation's turns as exchanges: what the user asked, and all that the bot said back."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from annotation.files.cells import parse_cell
from annotation.tasks.messages import Turn, is_message, read_turns

CONTEXT_TURNS = 100
CONTEXT_CHARACTERS = 200_000
"""Without a bound, a long chat's items would grow with its square."""

REASONING = "bot_reasoning"
SYSTEM_KEYS = ("system", "system_prompt", "system_instruction", "systemInstruction", "instructions")


@dataclass
class Exchange:
    context: list[dict[str, str]]
    question: str
    replies: Sequence[Turn]
    """Everything from the question to the user's next turn."""
    shortened: bool = False
    """The context lacks the oldest turns."""
    answer: str = field(init=False)

    def __post_init__(self) -> None:
        self.answer = self._said("assistant")

    @property
    def is_finished(self) -> bool:
        """Whether the bot had the last word, and is not waiting for a tool."""
        roles = [turn.role for turn in self.replies if turn.role not in ("reasoning", "system")]
        return roles[-1:] == ["assistant"]

    @property
    def sources(self) -> list[dict[str, str]]:
        """What its tools told the bot, each under the call that asked for it."""
        waiting, sources = [], []
        for turn in self.replies:
            if turn.role == "tool_call":
                waiting.append(turn)
            elif turn.role == "tool":
                call = next((c for c in waiting if c.call == turn.call), None)
                if call := call or next(iter(waiting), None):
                    waiting.remove(call)
                sources.append({"text": turn.content, "title": call.content if call else "Tool"})
        return sources

    def about_the_answer(self) -> dict[str, Any]:
        about = {"sources": self.sources, REASONING: self._said("reasoning")}
        return {name: value for name, value in about.items() if value}

    def _said(self, role: str) -> str:
        return "\n\n".join(t.content for t in self.replies if t.role == role and t.content.strip())


def exchanges(turns: Sequence[Turn], *, only_last: bool = False) -> Iterator[Exchange]:
    """One for each run of the user's turns. What comes before the first is context alone."""
    system: deque[Turn] = deque(maxlen=CONTEXT_TURNS)
    recent: deque[Turn] = deque()
    size, shortened, asked = 0, False, list[Turn]()
    runs = [list(run) for _, run in groupby(turns, lambda turn: turn.role == "user")]
    if runs and runs[-1][0].role == "user":
        runs.append([])
    for run in runs:
        if run and run[0].role == "user":
            asked = run
            continue
        if asked and (run is runs[-1] or not only_last):
            context = [{"role": t.role, "content": t.content} for t in (*system, *recent)]
            yield Exchange(context, "\n".join(turn.content for turn in asked), run, shortened)
        for turn in (*asked, *run):
            if turn.role == "system" and not recent:
                system.append(turn)
            elif turn.role != "reasoning":
                recent.append(turn)
                size += len(turn.content)
        while len(recent) > CONTEXT_TURNS or (size > CONTEXT_CHARACTERS and len(recent) > 2):
            size, shortened = size - len(recent.popleft().content), True


def last_exchange(turns: Sequence[Turn]) -> Exchange:
    """With no turn of the user's, all is the reply."""
    return next(exchanges(turns, only_last=True), None) or Exchange([], "", turns)


def messages_in(value: Any) -> list[Any] | None:
    """The messages that a value is or wraps, as a request or a response of any API does."""
    if isinstance(value := parse_cell(value), list):
        return value if value and is_message(value[0]) else None
    if not isinstance(value, dict):
        return None
    if is_message(value):
        return [value]
    for key in ("messages", "contents", "input", "output", "choices", "candidates", "message"):
        inner = value.get(key)
        if key in ("choices", "candidates") and isinstance(inner, list) and inner:
            inner = inner[0]
            if isinstance(inner, dict) and not (
                inner := inner.get("message", inner.get("content"))
            ):
                inner = {"role": "assistant", "content": value[key][0].get("text")}
            if isinstance(inner, dict) and not inner.get("role"):
                inner = inner | {"role": "assistant"}
        if isinstance(inner, list | dict) and (found := messages_in(inner)):
            return [*system_messages(value), *found]
    return None


def turns_in(value: Any) -> list[Turn] | None:
    return None if (messages := messages_in(value)) is None else read_turns(messages)


def system_messages(record: dict[str, Any]) -> list[dict[str, Any]]:
    """Anthropic, Gemini and the Responses API keep the system prompt beside the messages."""
    given = next((record[key] for key in SYSTEM_KEYS if record.get(key)), None)
    return [] if given is None else [{"role": "system", "content": parse_cell(given)}]
