"""From a chat completion to an answer."""

import math
import re
from typing import Any

from models_app.bots.protocol import THOUGHT_TOO_LONG, Reply, Token, TokenStats

# OpenAI writes -9999 for "very unlikely", which would swamp every sum and mean.
_FLOOR = -30.0
# From gateways, vLLM and DeepSeek: the status is 200, and the text whatever had come by then.
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
_THOUGHT = re.compile(r"\A.*</think>|\A\s*<think>.*", re.DOTALL)


def read_answer(choices: list[dict[str, Any]], spelt: bool = False) -> Reply:
    """Reasoning, whether in a field of its own or between tags, is never part of the answer."""
    # Some servers say that they filtered an answer by sending no choice, or no message.
    choice = choices[0] if choices else {}
    message, ended = choice.get("message") or {}, choice.get("finish_reason")
    if ended in _BROKEN_OFF:
        return Reply("", problem="The server failed partway through the answer.")
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    text = _THOUGHT.sub("", content).strip()
    if not text and ended == "length":
        return Reply("", cut_off=True, problem=THOUGHT_TOO_LONG)
    if not text and ended == "content_filter":
        return Reply("", problem="The server’s content filter withheld the answer.")
    if not text and ended in ("tool_calls", "function_call"):
        return Reply("", problem="The model called a tool and gave no answer.")
    if not message:
        return Reply("", problem="The server’s reply held no answer.")
    tokens = (choice.get("logprobs") or {}).get("content") or []
    start = max((at + 1 for at, t in enumerate(tokens) if t.get("token") == "</think>"), default=0)
    scored = [token for token in tokens[start:] if token.get("logprob") is not None]
    return Reply(
        text,
        tuple(map(_stats, scored)),
        cut_off=ended in ("length", "content_filter"),
        spelling=tuple(map(_token, scored)) if spelt else None,
    )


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
        # A character may be spread over several tokens, which only their bytes show.
        text = bytes(one.get("bytes") or str(one.get("token") or "").encode(errors="replace"))
        return text, math.exp(min(max(float(one["logprob"]), _FLOOR), 0.0))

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
