"""Writes a made-up conversation as each dialect of messages would.

A conversation is a system prompt and a list of (question, steps). A step is one message of the
bot: its reasoning, its text, and its calls, each an (id, name, arguments, result).
"""

import json


def openai(said, thought, calls):
    made = [
        {"id": i, "type": "function", "function": {"name": name, "arguments": json.dumps(args)}}
        for i, name, args, _ in calls
    ]
    yield {
        "role": "assistant",
        "content": said or None,
        "reasoning_content": thought,
        "tool_calls": made,
    }
    for i, _, _, result in reversed(calls):
        yield {"role": "tool", "tool_call_id": i, "content": result}


def responses(said, thought, calls):
    if thought:
        yield {"type": "reasoning", "summary": [{"type": "summary_text", "text": thought}]}
    if said:
        yield {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": said}],
        }
    for i, name, args, _ in calls:
        yield {
            "type": "function_call",
            "id": "x",
            "call_id": i,
            "name": name,
            "arguments": json.dumps(args),
        }
    for i, _, _, result in calls:
        yield {"type": "function_call_output", "call_id": i, "output": result}


def anthropic(said, thought, calls):
    parts = [{"type": "thinking", "thinking": thought, "signature": "s"}] if thought else []
    parts += [{"type": "text", "text": said}] if said else []
    parts += [{"type": "tool_use", "id": i, "name": n, "input": args} for i, n, args, _ in calls]
    yield {"role": "assistant", "content": parts}
    if calls:
        results = [
            {"type": "tool_result", "tool_use_id": i, "content": [{"type": "text", "text": result}]}
            for i, _, _, result in calls
        ]
        yield {"role": "user", "content": results}


def gemini(said, thought, calls):
    parts = [{"text": thought, "thought": True}] if thought else []
    parts += [{"text": said}] if said else []
    parts += [{"functionCall": {"name": name, "args": args}} for _, name, args, _ in calls]
    yield {"role": "model", "parts": parts}
    if calls:
        results = [{"functionResponse": {"name": n, "response": r}} for _, n, _, r in calls]
        yield {"role": "user", "parts": results}


def _stored(kind, **data):
    return {"type": kind, "data": {"type": kind, **data}}


def _dumped(kind, **data):
    name = {"ai": "AI"}.get(kind, kind.capitalize()) + "Message"
    return {"lc": 1, "type": "constructor", "id": ["langchain", "schema", name], "kwargs": data}


def _langchain(message):
    def steps(said, thought, calls):
        made = [{"name": n, "args": args, "id": i, "type": "tool_call"} for i, n, args, _ in calls]
        more = {"reasoning_content": thought}
        yield message("ai", content=said, tool_calls=made, additional_kwargs=more)
        for i, _, _, result in calls:
            yield message("tool", content=result, tool_call_id=i)

    return steps


def sharegpt(said, thought, calls):
    if said or thought:
        yield {
            "from": "gpt",
            "value": f"<think>\n{thought}\n</think>\n\n{said}" if thought else said,
        }
    for _, name, args, _ in calls:
        yield {"from": "function_call", "value": f"{name}({json.dumps(args)})"}
    for *_, result in calls:
        yield {"from": "observation", "value": result}


def _roles(role, text):
    return {"role": role, "content": text}


def _human(role):
    return "human" if role == "user" else role


# The column, the writers of a turn and of a step, and where else a system prompt goes.
DIALECTS = {
    "openai": ("messages", _roles, openai, None),
    "responses": ("input", _roles, responses, "instructions"),
    "anthropic": ("messages", _roles, anthropic, "system"),
    "gemini": (
        "contents",
        lambda r, text: {"role": r, "parts": [{"text": text}]},
        gemini,
        "systemInstruction",
    ),
    "langchain": (
        "messages",
        lambda r, text: _stored(_human(r), content=text),
        _langchain(_stored),
        None,
    ),
    "langchain dump": (
        "messages",
        lambda r, text: _dumped(_human(r), content=text),
        _langchain(_dumped),
        None,
    ),
    "sharegpt": (
        "conversations",
        lambda r, text: {"from": _human(r), "value": text},
        sharegpt,
        None,
    ),
}


def render(dialect, system, exchanges):
    column, turn, step, beside = DIALECTS[dialect]
    record = {column: [turn("system", system)] if system and not beside else []}
    if system and beside:
        record[beside] = {"parts": [{"text": system}]} if dialect == "gemini" else system
    for question, steps in exchanges:
        record[column] += [turn("user", question), *(m for one in steps for m in step(*one))]
    return record
