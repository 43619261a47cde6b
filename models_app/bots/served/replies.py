"""From a chat completion to an answer."""

import math
import re
from typing import Any

from models_app.bots.protocol import Reply, TokenStats

THOUGHT_TOO_LONG = (
    "The model used its whole token limit before it began to answer. Raise the limit."
)
# OpenAI writes -9999 for "very unlikely", which would swamp every sum and mean.
_FLOOR = -30.0
# From gateways, vLLM and DeepSeek: the status is 200, and the text whatever had come by then.
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
_THOUGHT = re.compile(r"\A.*</think>|\A\s*<think>.*", re.DOTALL)


def read_answer(choices: list[dict[str, Any]]) -> Reply:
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
    stats = tuple(_stats(token) for token in tokens[start:] if token.get("logprob") is not None)
    return Reply(text, stats, cut_off=ended in ("length", "content_filter"))


def _stats(token: dict[str, Any]) -> TokenStats:
    chosen = min(max(float(token["logprob"]), _FLOOR), 0.0)
    listed = (other.get("logprob") for other in token.get("top_logprobs") or ())
    top = sorted((math.exp(min(value, 0)) for value in listed if value is not None), reverse=True)
    if not top:
        return TokenStats(chosen)
    # All unlisted tokens count as one, so this entropy is a lower bound.
    shares = [*top, max(1 - sum(top), 0)]
    return TokenStats(chosen, -sum(p * math.log(p) for p in shares if p), top[0] - shares[1])
