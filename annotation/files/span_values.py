"""Finds what was said, and the documents, in whatever an application gave a span."""

from typing import Any

from annotation.files.cells import parse_cell
from annotation.files.exchanges import turns_in
from annotation.files.names import fold
from annotation.files.rows import as_text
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
_ENDINGS = {"user": ("question", "query"), "assistant": ("answer", "response", "reply")}
_PARTS = ("text", "output_text", "thinking", "redacted_thinking")
_DOCUMENTS_UNDER = ("source_documents", "source_nodes", "sources", "documents", "context")


def said_in(value: Any, role: str, depth: int = 0) -> list[Turn]:
    """The turns in a span's input or output: messages, a text, or either under a usual key."""
    inner = parse_cell(value)
    if isinstance(inner, list) and inner and _is_part(inner[0]):
        return turns_in({"role": role, "content": inner}) or []
    if (turns := turns_in(inner)) is not None:
        return turns
    if type(inner) in (str, int, float):
        return turns_in({"role": role, "content": as_text(inner)}) or []
    if depth > 3 or not isinstance(inner, list | dict):
        return []
    if isinstance(inner, list):
        # Of a function's several arguments, one sentence may stand beside ids and settings.
        found = [one for one in inner if len(inner) == 1 or (isinstance(one, str) and " " in one)]
        return said_in(found[0], role, depth + 1) if len(found) == 1 else []
    keys = [key for key in _SAID_UNDER[role] if key in inner]
    keys += [key for key in inner if fold(key).endswith(_ENDINGS[role]) and key not in keys]
    for key in keys or (inner if len(inner) == 1 and depth else ()):
        if turns := said_in(inner[key], role, depth + 1):
            history = turns_in(inner.get("chat_history") or inner.get("history")) or []
            return [*history, *turns] if role == "user" else turns
    return []


def _is_part(value: Any) -> bool:
    return isinstance(value, dict) and value.get("type") in _PARTS and "role" not in value


def documents_in(value: Any) -> list[dict[str, str]]:
    if isinstance(listed := parse_cell(value), dict):
        listed = next((v for v in listed.values() if isinstance(v, list)), listed)
    sources = sources_of(list(map(_document, members(listed))))
    return [{name: text for name, text in source.items() if text} for source in sources]


def cited_in(output: Any) -> list[dict[str, str]]:
    """A chain may return its documents beside its answer."""
    if not isinstance(output := parse_cell(output), dict):
        return []
    lists = (output[key] for key in _DOCUMENTS_UNDER if isinstance(output.get(key), list))
    return documents_in(next(filter(None, lists), None))


def _document(given: Any) -> Any:
    if not isinstance(given := parse_cell(given), dict):
        return given
    given = given.get("kwargs") or given.get("node") or given
    return {**given, "metadata": parse_cell(given.get("metadata"))}
