"""What a server's error means: wait, skip this question, or stop."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from analysis.errors import InputError

LONGEST_WAIT = 120.0

_BILLING = frozenset(
    {
        "insufficient_quota",
        "credit_balance_exhausted",
        "organization_spend_limit_exceeded",
        "project_spend_limit_exceeded",
        "organization_usage_limit_exceeded",
    }
)
_TOO_LONG = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum context length|prompt is too long"
    r"|exceeds? (the )?context (limit|window)|input token count|maximum model length",
    re.IGNORECASE,
)
_FILTERED = frozenset({"content_filter", "content_policy_violation", "invalid_prompt", "flagged"})


@dataclass(frozen=True)
class Failure:
    status: int
    """0 when no reply came, and 200 when one came that holds no answer."""
    message: str
    codes: frozenset[str] = frozenset()
    param: str = ""
    wait: float | None = None
    """The seconds that the server asks for before another try."""
    overtime: bool = False

    @classmethod
    def read(cls, status: int, body: object, headers: Mapping[str, str]) -> "Failure":
        fields = _fields(body)
        message = fields.get("message") or fields.get("detail") or body or "no reason"
        codes = {str(fields[name]) for name in ("type", "code") if fields.get(name)}
        # OpenRouter tells its moderation from a key's lack of rights only here.
        if isinstance(about := fields.get("metadata"), dict):
            codes |= {"flagged"} if about.keys() & {"reasons", "flagged_input"} else set()
            message = f"{message} {about.get('raw') or ''}"
        said = message if isinstance(message, str) else json.dumps(message, ensure_ascii=False)
        param = str(fields.get("param") or "")
        return cls(status, " ".join(said.split()), frozenset(codes), param, _wait(headers))

    @classmethod
    def inside(cls, body: object) -> "Failure":
        """An error that came with the status 200."""
        code = _fields(body).get("code")
        return cls.read(code if isinstance(code, int) and 400 <= code < 600 else 500, body, {})

    @classmethod
    def late(cls, seconds: float) -> "Failure":
        return cls(0, f"took over {seconds:g} seconds to answer", overtime=True)

    @property
    def reached(self) -> bool:
        return bool(self.status or self.overtime)

    @property
    def busy(self) -> bool:
        """Anthropic's 529 is its 503."""
        return self.status in (429, 503, 529)

    @property
    def crowded(self) -> bool:
        """llama.cpp's slots share one cache. When it is full, all the requests in it fail."""
        return self.status == 500 and "context size has been exceeded" in self.message.lower()

    @property
    def is_refusal(self) -> bool:
        """Of this question, or of every one: only another question can tell."""
        of_all = self.status in (401, 407) or self.out_of_credit or self.may_pass
        return (self.status == 200 or 400 <= self.status < 500) and not of_all

    @property
    def leaves_no_room(self) -> bool:
        """vLLM and others count the token limit against the context, whatever is then written."""
        counted = re.search(
            r"max_(completion_)?tokens|in the completion|output tokens", self.message
        )
        return bool(counted and _TOO_LONG.search(self.message))

    @property
    def out_of_credit(self) -> bool:
        said = "credit balance is too low" in self.message  # Anthropic's, with the status 400.
        return self.status == 402 or said or bool(self.codes & _BILLING)

    @property
    def about_the_input(self) -> bool:
        """Too long or filtered. llama.cpp has reported the first with status 500."""
        too_long = _TOO_LONG.search(" ".join((*self.codes, self.message)))
        return bool(too_long or self.codes & _FILTERED or self.status == 413)

    @property
    def out_of_tokens(self) -> bool:
        """OpenAI can report as an error that a model's reasoning used up the token limit."""
        return self.status == 400 and "output limit was reached" in self.message

    @property
    def may_pass(self) -> bool:
        passing = self.status in (0, 408, 409, 429) or self.status >= 500
        return passing and not self.out_of_credit and not self.about_the_input

    @property
    def may_be_about_an_extra(self) -> bool:
        """llama.cpp has refused a schema with status 500."""
        other_cause = self.about_the_input or self.out_of_credit or self.crowded
        return self.status in (400, 422, 500, 501) and not other_cause

    @property
    def is_lasting(self) -> bool:
        """Whether such a refusal would come again, and was no passing fault of the server."""
        return self.status != 500 or bool(re.search("response_format|schema|grammar", self.message))

    def rejects(self, parameter: str) -> bool:
        """Whether it says that the server or the model does not take this parameter."""
        if self.status not in (400, 403, 422) or self.about_the_input:
            return False
        if not parameter.endswith("tokens"):
            # Whatever it says of one that Sayso may leave out, as "deprecated" or "not enabled".
            named = re.search(rf"\b{parameter}\b", self.message, re.IGNORECASE)
            return self.param == parameter or bool(named)
        named = re.search(rf"\b{parameter}\b", f"{self.param} {self.message}")
        refused = (
            r"unsupported|not support|not allowed|not permitted|unknown|unrecognized|deprecated"
        )
        return bool(named and re.search(refused, self.message, re.IGNORECASE))


class RequestFailed(InputError):
    own_fault = False
    """It failed again while the server was answering others."""

    def __init__(self, message: str, failure: Failure) -> None:
        super().__init__(message)
        self.failure = failure


def _fields(body: object) -> dict[str, Any]:
    """Gemini puts its error in a list, and older vLLM leaves out the key "error"."""
    body = body[0] if isinstance(body, list) and body else body
    inner = (body.get("error") or body) if isinstance(body, dict) else body
    if isinstance(inner, dict):
        return inner
    return {"message": inner} | (body if isinstance(body, dict) else {})


def _wait(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) / per_second):
                return max(seconds, 0)
    with suppress(KeyError, ValueError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    return None
