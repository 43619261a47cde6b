"""What an endpoint's request or a function may be given, and how its answer is read."""

import uuid
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from annotation.tasks.conversations import members
from annotation.tasks.reasoning import separate_reasoning
from models_app.bots.prompts import messages, numbered, own_system
from models_app.bots.protocol import BotSettings, Prompt, Reply, WithSources

NAMES = ("question", "context", "messages", "system", "sources", "temperature", "seed", "id")


def values_for(prompt: Prompt, settings: BotSettings, taken: Collection[str]) -> dict[str, Any]:
    """`taken` are the names that the bot has a place for."""
    sources = []
    if isinstance(prompt, WithSources) and "sources" in taken:
        sources, prompt = list(prompt.sources), prompt.messages
    instruction = ""
    if "system" not in taken and "messages" not in taken:
        # Sayso's own call for brevity must not change the question that a team's bot retrieves by.
        instruction = own_system(settings)
        settings = replace(settings, system="", brief=False)
    turns = messages(prompt, settings)
    system = turns.pop(0)["content"] if "system" in taken and turns[0]["role"] == "system" else ""
    return {
        "question": "\n\n".join(filter(None, [instruction, turns[-1]["content"]])),
        "context": turns[:-1],
        "messages": turns,
        "system": system,
        "sources": sources,
        "temperature": settings.temperature,
        "seed": settings.seed,
        "id": str(uuid.uuid4()),
    }


def as_text(name: str, values: Mapping[str, Any]) -> str:
    """A value as part of a longer text."""
    if name in ("context", "messages"):
        return "\n".join(f"{turn['role']}: {turn['content']}" for turn in values[name])
    return numbered(values[name]) if name == "sources" else str(values[name])


def reply_from(said: str, sources: Any, **more: Any) -> Reply:
    """`sources` is None from a bot that never gives any."""
    parts = separate_reasoning(said)
    return Reply(
        parts.answer.strip(),
        reasoning=parts.reasoning,
        problem="The reply ended before its reasoning did." if parts.unfinished else "",
        sources=None if sources is None else members(sources),
        **more,
    )


def count_of(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < 2**31 else None
