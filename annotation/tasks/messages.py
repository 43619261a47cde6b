"""The one reader of messages: OpenAI's (chat and Responses), Anthropic's, Gemini's, LangChain's,
ShareGPT's and OpenTelemetry's. They differ in their keys, and all come to a list of turns.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from analysis.errors import InputError
from annotation.tasks.reasoning import separate_reasoning

_ROLES = {
    "system": ("system", "developer", "context"),
    "user": ("user", "human", "human_evaluator", "prompter", "customer"),
    "assistant": ("assistant", "ai", "gpt", "chatgpt", "bot", "chatbot", "model", "bard", "bing"),
    "tool_call": ("tool_call", "function_call"),
    "tool": ("tool", "tool_result", "tool_response", "function", "observation", "ipython"),
}
ROLE_OF = {word: role for role, words in _ROLES.items() for word in words}
_TEXT_KEYS = ("content", "parts", "value", "text", "utterance", "message")
_NAME_KEYS = ("speaker", "author", "id")
"""These hold a name, which may be anybody's. `role`, `from` and `type` must be known."""

_THOUGHTS = ("reasoning", "thinking", "redacted_thinking", "reasoning_content")
_UNSAID = re.compile(r"item_reference|compaction|mcp_list_tools|mcp_approval_\w+")
"""The Responses API's bookkeeping."""
_CALL = re.compile(r"(?:.*_)?(?:call|use)|tool-call")
_RESULT = re.compile(r".*(?:_call_output|_call_response|tool[_-]result)")
_WRAPPED_CALLS = ("functionCall", "function_call", "toolUse", "executableCode", "executable_code")
_WRAPPED_RESULTS = (
    *("functionResponse", "function_response", "toolResult"),
    *("codeExecutionResult", "code_execution_result"),
)
_CALL_IDS = ("call_id", "tool_call_id", "tool_use_id", "toolUseId", "toolCallId", "id")
_WRITTEN_CALL = re.compile(r"<tool_call>\s*(\{[^<]*\})\s*</tool_call>")
ATTACHMENT = "[attachment]"


class NotMessages(InputError):
    """The value is something else altogether."""


class Turn(NamedTuple):
    role: str
    """system, user, assistant, tool_call, tool or reasoning. Empty if the file does not say."""
    content: str
    speaker: str = ""
    """The file's own word for who speaks."""
    call: str = ""
    """The id that a tool's call and its result share."""
    attachments: int = 0
    """How many pictures, sounds and files came with the text."""


def read_turns(messages: Sequence[Any]) -> list[Turn]:
    """Raises InputError for a role that is not known, and NotMessages for what has no text."""
    if all(map(is_simple, messages)):
        return [Turn(one["role"], one["content"], one["role"]) for one in messages]
    turns: list[Turn] = []
    for number, message in enumerate(_unpaired(messages), 1):
        try:
            turns += _turns(message)
        except InputError as error:
            raise type(error)(f"turn {number} {error}") from error
    return turns


def is_simple(message: Any) -> bool:
    """Most messages are a usual role and a text with no tags, and need no closer look."""
    if type(message) is not dict or len(message) != 2:
        return False
    role, text = message.get("role"), message.get("content")
    if type(text) is not str or not text:
        return False
    return role in ("user", "system") or (
        role == "assistant" and "<" not in text and "◁" not in text and "THINK]" not in text
    )


def is_message(value: Any) -> bool:
    """Whether a value says who speaks, as a message of any dialect does."""
    if not isinstance(value, Mapping):
        return _is_tuple(value)
    value = _unwrapped(value)
    kind = str(value.get("type"))
    if _first(value, "role", "from") or kind in ROLE_OF or "parts" in value:
        return any(key in value for key in (*_TEXT_KEYS, "tool_calls", "function_call", "name"))
    return _is_bare_part(kind)


def text_in(content: Any) -> str:
    """The words of a text, of a list of parts or of a message, whoever says them."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_in, content)))
    if isinstance(content, Mapping):
        return text_in(_first(content, *_TEXT_KEYS, "thinking", "summary", "refusal"))
    return "" if content is None else _spelt(content)


def _is_tuple(entry: Any) -> bool:
    """LangChain's short form, ("human", "Hello")."""
    is_pair = isinstance(entry, list) and len(entry) == 2
    return is_pair and isinstance(entry[0], str) and entry[0] in ROLE_OF


def _unpaired(messages: Sequence[Any]) -> Iterator[Any]:
    for entry in messages:
        if _is_tuple(entry):
            yield {"role": entry[0], "content": entry[1]}
        elif isinstance(entry, list):  # ParlAI and Gradio group turns in pairs.
            yield from entry
        else:
            yield entry


def _unwrapped(message: Mapping[str, Any]) -> Mapping[str, Any]:
    """LangChain's two stored forms, and a completion's choice."""
    if isinstance(message.get("kwargs"), Mapping) and isinstance(message.get("id"), list):
        return {"type": "".join(map(str, message["id"][-1:])), **message["kwargs"]}
    if isinstance(message.get("data"), Mapping) and "type" in message:
        return {**message["data"], "type": message["type"]}
    inner = message.get("message")
    return inner if isinstance(inner, Mapping) and "role" in inner else message


def _is_bare_part(kind: str) -> bool:
    """In the Responses API, calls, results and reasoning stand beside the messages."""
    return kind in _THOUGHTS or any(one.fullmatch(kind) for one in (_CALL, _RESULT, _UNSAID))


def _turns(message: Any) -> list[Turn]:
    if isinstance(message, list):
        raise NotMessages(f"has no text: {_spelt(message):.60}.")
    if not isinstance(message, Mapping):
        return [] if message is None else [Turn("", text_in(message))]
    message = _unwrapped(message)
    if not _first(message, "role", "from") and _is_bare_part(str(message.get("type"))):
        return _part(message, "assistant", "assistant")
    more = message.get("additional_kwargs")
    if isinstance(more, Mapping):
        message = {**message, **{k: v for k, v in more.items() if not message.get(k)}}
    calls = message.get("tool_calls") or message.get("function_call") or []
    if not calls and "role" not in message and not any(key in message for key in _TEXT_KEYS):
        raise NotMessages(f"has no text: {_spelt(message):.60}.")
    role, speaker = _role(message)
    content = _first(message, *_TEXT_KEYS, "refusal")
    if role == "tool" and not _call_id(message) and _defines_a_tool(content):
        return []
    if role == "assistant" and (message.get("isThought") or message.get("channel") == "analysis"):
        role = "reasoning"
    if role in ("tool", "tool_call") and not _has_results(content):
        return [Turn(role, _result_text(content), speaker, _call_id(message, "id"))]

    turns = []
    if thought := text_in(_first(message, "reasoning_content", "reasoning", "thinking")):
        turns.append(Turn("reasoning", thought, speaker))
    for part in content if isinstance(content, list) else [content]:
        turns += _part(part, role, speaker)
    # LangChain repeats in `tool_calls` the calls that Anthropic puts among the parts.
    known = {turn.call for turn in turns if turn.call}
    for call in calls if isinstance(calls, list) else [calls]:
        if isinstance(call, Mapping) and (turn := _call(call, speaker)).call not in known:
            turns.append(turn)
    # A call waits for its result, so it ends the message, wherever a library has listed it.
    if not any(turn.role == "tool" for turn in turns):
        turns.sort(key=lambda turn: turn.role == "tool_call")
    return _joined(turns, "" if role == "assistant" and _runs_on(content) else "\n")


def _defines_a_tool(content: Any) -> bool:
    """Langfuse lists the tools that a LangChain model may call after its messages."""
    inner = content.get("function", content) if isinstance(content, Mapping) else None
    has_schema = isinstance(inner, Mapping) and ("parameters" in inner or "input_schema" in inner)
    return has_schema and "name" in (inner or ())


def _runs_on(content: Any) -> bool:
    """Gemini cuts a reply anywhere, and Anthropic around each phrase that has a citation."""
    return isinstance(content, list) and any(
        isinstance(part, Mapping) and (part.get("citations") or not part.get("type"))
        for part in content
    )


def _role(message: Mapping[str, Any]) -> tuple[str, str]:
    word = _first(message, "role", "from")
    named = _first(message, *_NAME_KEYS)
    if isinstance(named, Mapping):
        word, named = word or named.get("role"), named.get("name")
    if not word and message.get("type") not in (None, "text", "message"):
        word = re.sub("Message(Chunk)?$", "", str(message["type"]))
    if not word and named in (None, "") and "parts" in message:  # Gemini's default.
        word = "user"
    if not word:
        speaker = text_in(named)
        return ROLE_OF.get(speaker.lower(), ""), speaker
    if (role := ROLE_OF.get(str(word).strip().lower())) is None:
        raise InputError(
            f"has the unknown role {word!r:.60}. The roles are system, user, assistant and tool."
        )
    return role, str(word)


def _part(part: Any, role: str, speaker: str) -> list[Turn]:
    if not isinstance(part, Mapping):
        return _said(text_in(part), role, speaker)
    kind = str(part.get("type") or "")
    if _UNSAID.fullmatch(kind):
        return []
    if isinstance(wrapped := part.get("reasoningContent"), Mapping):
        return [Turn("reasoning", text_in(wrapped.get("reasoningText")), speaker)]
    if kind in _THOUGHTS or part.get("thought"):
        thought = _first(part, *_THOUGHTS, "summary", "text", "content")
        return [Turn("reasoning", text_in(thought), speaker)]
    if _RESULT.fullmatch(kind):
        return [_result(part, speaker)]
    if _CALL.fullmatch(kind):
        # A tool that the provider runs itself has its result in the call.
        ran = _first(part, "output", "outputs", "results")
        return [_call(part, speaker), *([_result(part, speaker)] if ran else [])]
    if isinstance(call := _first(part, *_WRAPPED_CALLS), Mapping):
        return [_call(call, speaker)]
    if isinstance(result := _first(part, *_WRAPPED_RESULTS), Mapping):
        return [_result(result, speaker)]
    if kind not in ("blob", "document") and (text := text_in(part)):
        return _said(text, role, speaker)
    is_text = kind.endswith("text") or part.get("text") == ""
    return [] if is_text else [Turn(role, "", speaker, attachments=1)]


def _said(text: str, role: str, speaker: str) -> list[Turn]:
    if role != "assistant":
        return [Turn(role, text, speaker)]
    thought, text, *_ = separate_reasoning(text)
    turns = [Turn("reasoning", thought, speaker)] if thought else []
    # Open models' logs spell a call inside the text.
    pieces = _WRITTEN_CALL.split(text) if "<tool_call>" in text else [text]
    for at, piece in enumerate(pieces):
        said = piece.strip() if len(pieces) > 1 else piece
        turns.append(Turn("tool_call" if at % 2 else role, said, speaker))
    return turns


def _joined(turns: list[Turn], separator: str) -> list[Turn]:
    """The texts of one message are one turn, unless a call or a result stands between them."""
    joined: list[Turn] = []
    for turn in turns:
        if not (turn.content or turn.attachments or turn.role == "tool"):
            continue
        if joined and (last := joined[-1]).role == turn.role and not turn.role.startswith("tool"):
            text = separator.join(filter(None, (last.content, turn.content)))
            joined[-1] = last._replace(
                content=text, attachments=last.attachments + turn.attachments
            )
        else:
            joined.append(turn)
    return [
        t._replace(content=ATTACHMENT) if t.attachments and not t.content else t for t in joined
    ]


def _call(call: Mapping[str, Any], speaker: str) -> Turn:
    function = call.get("function")
    inner = function if isinstance(function, Mapping) else call
    name = _first(inner, "name", "toolName", "function", "type") or "code"
    given = _first(inner, "arguments", "args", "input", "action", "queries", "code")
    arguments = "" if given in (None, "{}") else _spelt(given)
    return Turn("tool_call", f"{name}({arguments})", speaker, _call_id(call))


def _result(result: Mapping[str, Any], speaker: str) -> Turn:
    content = _first(result, "content", "output", "outputs", "response", "result", "results")
    return Turn("tool", _result_text(content), speaker, _call_id(result))


def _has_results(content: Any) -> bool:
    return isinstance(content, list) and any(
        isinstance(part, Mapping)
        and (_RESULT.fullmatch(str(part.get("type"))) or _first(part, *_WRAPPED_RESULTS))
        for part in content
    )


def _result_text(content: Any) -> str:
    """A tool's own data is kept whole, as JSON."""
    if isinstance(content, list) and all(
        isinstance(part, Mapping) and str(part.get("type")).endswith(("text", "image"))
        for part in content
    ):
        return text_in(content)
    return "" if content is None else _spelt(content)


def _call_id(value: Mapping[str, Any], but: str = "") -> str:
    return str(_first(value, *(key for key in _CALL_IDS if key != but)) or "")


def _first(value: Mapping[str, Any], *keys: str) -> Any:
    """SDKs and Parquet write every key that a message might have, most of them empty."""
    for key in keys:
        if (member := value.get(key)) or member == 0:
            return member
    return None


def _spelt(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
