"""From a chat completion to an answer."""

import math
import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from annotation.tasks.reasoning import separate_reasoning
from models_app.bots.protocol import THOUGHT_TOO_LONG, Reply, Token, TokenStats

# OpenAI writes -9999 for "very unlikely", which would swamp every sum and mean.
_FLOOR = -30.0
# From gateways, vLLM and DeepSeek: the status is 200, and the text whatever had come by then.
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
_END_OF_TURN = re.compile(r"<[^<>\s]+>|")


def read_answer(choices: list[dict[str, Any]], spelt: bool = False, opened: bool = False) -> Reply:
    """Reasoning, whether in a field of its own or between tags, is never part of the answer.

    With `opened`, a reply that was cut off before any closing tag is all reasoning.
    """
    # Some servers say that they filtered an answer by sending no choice, or no message.
    choice = choices[0] if choices else {}
    message, ended = choice.get("message") or {}, choice.get("finish_reason")
    if ended in _BROKEN_OFF:
        return Reply("", problem="The server failed partway through the answer.")
    apart = _reasoning_apart(message)
    parts = separate_reasoning(_content(message), opened=opened and ended == "length" and not apart)
    text, reasoning = parts.answer.strip(), apart or parts.reasoning
    if not text and (ended == "length" or parts.unfinished):
        return Reply("", cut_off=True, problem=THOUGHT_TOO_LONG, reasoning=reasoning)
    if not text and ended == "content_filter":
        return Reply("", problem="The server’s content filter withheld the answer.")
    if not text and ended in ("tool_calls", "function_call"):
        return Reply("", problem="The model called a tool and gave no answer.")
    if not message:
        return Reply("", problem="The server’s reply held no answer.")
    tokens = (choice.get("logprobs") or {}).get("content") or []
    start = _answer_start(tokens, text, thinks=bool(reasoning or parts.start))
    scored = [token for token in tokens[start:] if token.get("logprob") is not None]
    return Reply(
        text,
        tuple(map(_stats, scored)),
        cut_off=ended in ("length", "content_filter"),
        spelling=tuple(map(_token, scored)) if spelt else None,
        reasoning=reasoning,
    )


def opens_unseen(choices: list[dict[str, Any]]) -> bool:
    """Whether the reply closes reasoning that it never opened, as the template had done that."""
    content = _content(choices[0].get("message") or {}) if choices else ""
    parts = separate_reasoning(content)
    return bool(parts.reasoning) and content.lstrip().startswith(parts.reasoning)


def thought(usage: dict[str, Any]) -> bool:
    """Hidden reasoning shows in the counts: OpenAI names it, and Gemini adds it to the total."""
    named = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    shown = (usage.get("prompt_tokens") or 0) + (usage.get("completion_tokens") or 0)
    return bool(named or 0 < shown < (usage.get("total_tokens") or 0))


def joined(chunks: list[dict[str, Any]]) -> dict[str, Any]:
    """The completion of a server that streams unasked. EOFError if the stream has no end."""
    whole = {name: value for chunk in chunks for name, value in chunk.items() if value}
    choices = [chunk["choices"][0] for chunk in chunks if chunk.get("choices")]
    ends = [choice["finish_reason"] for choice in choices if choice.get("finish_reason")]
    if not ends:
        raise EOFError
    message = {
        name: "".join((choice.get("delta") or {}).get(name) or "" for choice in choices)
        for name in ("content", "refusal", "reasoning", "reasoning_content")
    }
    tokens = [t for choice in choices for t in (choice.get("logprobs") or {}).get("content") or ()]
    choice = {"message": message, "finish_reason": ends[-1], "logprobs": {"content": tokens}}
    return whole | {"choices": [choice]}


def _content(message: dict[str, Any]) -> str:
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return str(content)


def _reasoning_apart(message: dict[str, Any]) -> str:
    """vLLM, Ollama and llama.cpp have a field for it. Mistral makes it a part of the content."""
    apart = message.get("reasoning_content") or message.get("reasoning") or ""
    if isinstance(content := message.get("content"), list):
        apart = apart or "".join(_content({"content": part.get("thinking")}) for part in content)
    return apart.strip() if isinstance(apart, str) else ""


def _answer_start(tokens: list[dict[str, Any]], answer: str, thinks: bool) -> int:
    """Servers list the reasoning's tokens too, even when they send its text apart.

    If the answer cannot be found among them, none counts: no figure is better than a wrong one.
    """
    texts = [str(token.get("token") or "") for token in tokens]
    if thinks:
        end = len(tokens)
        while end and _END_OF_TURN.fullmatch(texts[end - 1]) and not answer.endswith(">"):
            end -= 1
        wanted, tail = b"".join(answer.encode(errors="replace").split()), b""
        for at in reversed(range(end)):
            tail = b"".join(_bytes(tokens[at]).split()) + tail
            if len(tail) >= len(wanted):
                if tail.endswith(wanted):
                    return at
                break
    begins = separate_reasoning("".join(texts)).start
    if not begins:
        return len(tokens) if thinks else 0
    return bisect_right(list(accumulate(map(len, texts))), begins)


def _bytes(token: dict[str, Any]) -> bytes:
    # A character may be spread over several tokens, which only their bytes show.
    return bytes(token.get("bytes") or str(token.get("token") or "").encode(errors="replace"))


def was_cut(prompt: str, tokens_read: int, fingerprint: object) -> bool:
    """Ollama cuts a prompt to fit, and shows it only in the count of tokens.

    It keeps as many as its context holds, or one less, or half and two or three more. Its contexts
    are powers of two from 2,048, unless somebody has set another.
    """
    if fingerprint == "fp_ollama":
        for context in (2**power for power in range(11, 21)):
            halved = tokens_read - context // 2 in (2, 3) and len(prompt.encode()) > 2.5 * context
            if halved or context - tokens_read in (0, 1):
                return True
    return 1500 < tokens_read < len(prompt.split())


def _token(token: dict[str, Any]) -> Token:
    def read(one: dict[str, Any]) -> tuple[bytes, float]:
        return _bytes(one), math.exp(min(max(float(one["logprob"]), _FLOOR), 0.0))

    listed = (one for one in token.get("top_logprobs") or () if one.get("logprob") is not None)
    return Token(*read(token), dict(map(read, listed)))


def _stats(token: dict[str, Any]) -> TokenStats:
    chosen = min(max(float(token["logprob"]), _FLOOR), 0.0)
    listed = (other.get("logprob") for other in token.get("top_logprobs") or ())
    top = sorted((math.exp(min(value, 0)) for value in listed if value is not None), reverse=True)
    if not top:
        return TokenStats(chosen)
    # All unlisted tokens count as one, so this entropy is a lower bound.
    shares = [*top, max(1 - sum(top), 0)]
    return TokenStats(chosen, -sum(p * math.log(p) for p in shares if p), top[0] - shares[1])
