"""Spans of OTLP JSON (the GenAI conventions, OpenInference, OpenLLMetry) and Langfuse's traces and
observations, in one form.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from annotation.files.cells import parse_cell, parse_json
from annotation.files.names import fold
from annotation.files.rows import Row, as_text, to_json

_KINDS = {
    "model": ("llm", "chat", "generate_content", "text_completion", "completion", "generation"),
    "retrieval": ("retriever", "retrieval"),
    "ranking": ("reranker",),
    "tool": ("tool", "execute_tool"),
    "aside": ("embedding", "embeddings", "guardrail", "evaluator", "prompt", "event"),
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words}

# The attributes that hold each thing, best first.
_KIND = (
    *("openinference.span.kind", "gen_ai.operation.name", "langfuse.observation.type"),
    *("llm.request.type", "traceloop.span.kind"),
)
_INPUT = (
    *("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt", "input.value"),
    *("langfuse.observation.input", "langfuse.trace.input", "traceloop.entity.input"),
    "gen_ai.tool.call.arguments",
)
_OUTPUT = (
    *("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion", "output.value"),
    *("langfuse.observation.output", "langfuse.trace.output", "traceloop.entity.output"),
    "gen_ai.tool.call.result",
)
_DOCUMENTS = ("reranker.output_documents", "retrieval.documents", "gen_ai.retrieval.documents")
_ABOUT = {
    "session": (
        "session.id",
        "gen_ai.conversation.id",
        "langfuse.session.id",
        "traceloop.association.properties.session_id",
    ),
    "model": (
        "gen_ai.response.model",
        "llm.model_name",
        "gen_ai.request.model",
        "langfuse.observation.model.name",
    ),
    "user": ("user.id", "langfuse.user.id", "enduser.id"),
    "release": ("langfuse.release", "service.version", "langfuse.version"),
    "environment": (
        "deployment.environment.name",
        "deployment.environment",
        "langfuse.environment",
    ),
}
_LANGFUSE_ABOUT = {
    "session": ("sessionid",),
    "model": ("model", "providedmodelname"),
    "release": ("release", "version"),
    "user": ("userid",),
    "tags": ("tags", "tracetags"),
    "environment": ("environment",),
}
_LANGFUSE_READ = {
    *("id", "timestamp", "input", "output", "trace", "observations", "scores"),
    *(key for keys in _LANGFUSE_ABOUT.values() for key in keys),
}
_WRAPPERS = ("message", "message_content", "tool_call", "document")
"""OpenInference wraps each member of a list in an object of one key."""


@dataclass(slots=True)
class Span:
    trace: str
    id: str
    parent: str
    kind: str
    """model, retrieval, ranking, tool, aside, or step for any other part of an application.
    A log holds some of its parent's messages."""
    name: str
    start: float
    end: float
    input: Any = None
    output: Any = None
    documents: Any = None
    about: dict[str, Any] = field(default_factory=dict)
    """Session, model and release, and any scores."""


def trace_format(row: Row) -> str:
    keys = set(map(fold, row.values))
    is_log = row.outer is not None and keys & {"timeunixnano", "observedtimeunixnano"}
    if is_log or {"traceid", "spanid", "starttimeunixnano"} <= keys:
        return "OTLP traces"
    if isinstance(row.values.get("trace"), dict) and "observations" in keys:
        return "Langfuse traces"
    is_observation = {"traceid", "type", "starttime"} <= keys
    marks = {"projectid", "bookmarked", "release", "htmlpath", "observations", "sessionid", "tags"}
    is_trace = {"id", "timestamp", "input", "output"} <= keys and len(keys & marks) > 1
    return "Langfuse traces" if is_observation or is_trace else ""


def otlp_spans(row: Row) -> Iterator[Span]:
    span = {fold(key): value for key, value in row.values.items()}
    resource = _attributes((row.outer or {}).get("resource") or {})
    said = resource | _attributes(span)
    asked, answered = [], []
    events = span.get("events") or ()
    if is_log := "starttimeunixnano" not in span:
        name = str(span.get("eventname") or said.get("event.name"))
        if not (name.startswith("gen_ai.") and span.get("traceid") and span.get("spanid")):
            return
        events = [span | {"name": name}]
        span["starttimeunixnano"] = int(span.get("timeunixnano", 0)) or span["observedtimeunixnano"]
    for event in events:
        # The messages may be events or logs, one each or all in one.
        name, details = str(event.get("name")), _attributes(event)
        body = parse_json(details.get("gen_ai.event.content") or _value(event.get("body")))
        body = {"content": body} if isinstance(body, str) else body or details
        if name == "gen_ai.choice":
            message = parse_json(body.get("message", body))
            whole = message if isinstance(message, dict) else {"content": message}
            answered.append({"role": "assistant", **whole})
        elif name.startswith("gen_ai.") and name.endswith(".message"):
            asked.append({"role": name.split(".")[1], **body})
        elif name.startswith("gen_ai."):
            said |= details
    given = _first(said, _INPUT) or asked or None
    system = parse_json(said.get("gen_ai.system_instructions"))
    if system and isinstance(messages := parse_json(given), list):
        given = [{"role": "system", "content": system}, *messages]
    word = next((str(said[key]).lower() for key in _KIND if key in said), "")
    about = {
        name: next((said[k] for k in keys if said.get(k)), None) for name, keys in _ABOUT.items()
    }
    own, parent = str(span["spanid"]), str(span.get("parentspanid") or "")
    kind = _KIND_OF.get(word, "model" if not word and about["model"] else "step")
    if is_log:  # It has no id, so only its content tells one that was sent twice.
        own, parent, kind = hashlib.blake2b(to_json(row.values)).hexdigest(), own, "log"
    yield Span(
        str(span["traceid"]),
        own,
        parent,
        kind,
        str(said.get("gen_ai.tool.name") or span.get("name") or ""),
        int(span["starttimeunixnano"]) / 1e9,
        int(span.get("endtimeunixnano") or span["starttimeunixnano"]) / 1e9,
        given,
        _first(said, _OUTPUT) or answered[:1] or None,
        _first(said, _DOCUMENTS),
        about,
    )


def _attributes(holder: Mapping[str, Any]) -> dict[str, Any]:
    return {one["key"]: _value(one.get("value")) for one in holder.get("attributes") or ()}


def _value(typed: Any) -> Any:
    for kind, value in (typed or {}).items():
        if not isinstance(value, dict):
            return value
        if kind.startswith("array"):
            return [_value(member) for member in value.get("values", ())]
        return _attributes({"attributes": value.get("values")})
    return None


def _first(said: Mapping[str, Any], names: tuple[str, ...]) -> Any:
    """An attribute, or the list that is flattened under its name: `name.0.role`."""
    flattened = [key for key in said if key.startswith(names)]
    for name in names if flattened else ():
        if said.get(name):
            return said[name]
        tree: dict[str, Any] = {}
        prefix = name + "."
        for key in flattened:
            if key.startswith(prefix) and key[len(prefix) : len(prefix) + 1].isdigit():
                *path, leaf = key[len(prefix) :].split(".")
                branch = tree
                for step in path:
                    branch = branch.setdefault(step, {})
                branch[leaf] = said[key]
        if tree:
            return _unflattened(tree)
    return None


def _unflattened(tree: Any) -> Any:
    if not isinstance(tree, dict):
        return tree
    if all(key.isdigit() for key in tree):
        return [_unflattened(tree[key]) for key in sorted(tree, key=int)]
    if len(tree) == 1 and next(iter(tree)) in _WRAPPERS:
        return _unflattened(*tree.values())
    return {"parts" if k == "contents" else k: _unflattened(v) for k, v in tree.items()}


def langfuse_spans(row: Row) -> Iterator[Span]:
    """A row is a trace, perhaps with its observations, or one observation."""
    inner = row.values.get("trace")
    whole = {**inner, **row.values} if isinstance(inner, dict) else row.values
    yield (root := _langfuse_span(whole))
    for one in parse_cell(whole.get("observations")) or ():
        if isinstance(one, dict):
            yield _langfuse_span({"traceId": root.trace, **one})


def _langfuse_span(record: Mapping[str, Any]) -> Span:
    given = {fold(key): value for key, value in record.items()}
    trace = as_text(given.get("traceid") or given["id"])
    start = _seconds(given.get("starttime") or given.get("timestamp"))
    about = {
        n: next((given[k] for k in keys if given.get(k)), None)
        for n, keys in _LANGFUSE_ABOUT.items()
    }
    scores = parse_cell(given.get("scores"))
    for score in scores if isinstance(scores, list) else ():
        if isinstance(score, dict) and "name" in score:
            about.setdefault(as_text(score["name"]), score.get("value"))
    is_trace = "starttime" not in given
    for name, cell in record.items():
        if fold(name) not in _LANGFUSE_READ and cell not in ("", None, [], {}):
            # A table has a column for each score, which lists its values.
            is_score = isinstance(listed := parse_json(cell), list) and len(listed) == 1
            if is_trace or (is_score and not isinstance(listed[0], dict)):
                about.setdefault(name, listed[0] if is_score else cell)
    name, kind = (
        as_text(given.get("name")),
        _KIND_OF.get(as_text(given.get("type")).lower(), "step"),
    )
    # Before observations had a type for it, a retrieval was a span so named.
    if kind == "step" and re.search("retriev|search", name.lower()) and _lists(given.get("output")):
        kind = "retrieval"
    return Span(
        trace,
        f"trace {trace}" if is_trace else as_text(given["id"]),
        "" if is_trace else as_text(given.get("parentobservationid")) or f"trace {trace}",
        kind,
        name,
        start,
        float("inf") if is_trace else _seconds(given.get("endtime")) or start,
        _decoded(given.get("input")),
        _decoded(given.get("output")),
        about=about,
    )


def _lists(output: Any) -> bool:
    output = parse_cell(output)
    return isinstance(output, list) or (isinstance(output, dict) and "documents" in output)


def _decoded(cell: Any) -> Any:
    """Exports spell even a text as JSON."""
    if isinstance(cell, str) and cell.startswith('"'):
        with suppress(ValueError):
            return json.loads(cell)
    return None if cell in ("", "null") else cell


def _seconds(moment: Any) -> float:
    with suppress(ValueError):
        at = datetime.fromisoformat(as_text(_decoded(moment)))
        return at.replace(tzinfo=at.tzinfo or UTC).timestamp()
    return 0.0
