"""What a server's error means: wait, skip this question, or stop."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

_BILLING = frozenset(
    {
        "insufficient_quota",
        "credit_balance_exhausted",
        "organization_spend_limit_exceeded",
        "project_spend_limit_exceeded",
        "organization_usage_limit_exceeded",
    }
)
_TOO_LONG = re.compile(r"context_length_exceeded|exceed_context_size|maximum context length")
_FILTERED = frozenset({"content_filter", "content_policy_violation", "invalid_prompt"})


@dataclass(frozen=True)
class Failure:
    status: int
    """0 when no reply came."""
    message: str
    codes: frozenset[str] = frozenset()
    param: str = ""
    wait: float | None = None
    """The seconds that the server asks for before another try."""

    @classmethod
    def read(cls, status: int, body: object, headers: Mapping[str, str]) -> "Failure":
        """`body` is the reply's "error", or the whole reply from a server that has no such key."""
        fields = body if isinstance(body, dict) else {"message": body}
        message = fields.get("message") or fields.get("detail") or body or "no reason"
        return cls(
            status,
            " ".join(str(message).split()),
            frozenset(str(fields[name]) for name in ("type", "code") if fields.get(name)),
            str(fields.get("param") or ""),
            _wait(headers),
        )

    @property
    def out_of_credit(self) -> bool:
        return self.status == 402 or bool(self.codes & _BILLING)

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
    def may_be_about_the_schema(self) -> bool:
        """llama.cpp has refused one with status 500."""
        other_cause = self.about_the_input or self.out_of_tokens or self.out_of_credit
        return self.status in (400, 422, 500, 501) and not other_cause

    @property
    def is_lasting(self) -> bool:
        """Whether such a refusal would come again, and was no passing fault of the server."""
        return self.status != 500 or bool(re.search("response_format|schema|grammar", self.message))

    def rejects(self, parameter: str) -> bool:
        """Whether it says that the server or the model does not take this parameter."""
        if self.status not in (400, 403, 422) or self.about_the_input:
            return False
        if self.param and not parameter.endswith("tokens"):
            return self.param == parameter
        named = self.param == parameter or re.search(rf"\b{parameter}\b", self.message)
        refused = r"unsupported|not support|not allowed|not permitted|unknown|unrecognized"
        return bool(named and re.search(refused, self.message, re.IGNORECASE))


def _wait(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) / per_second):
                return max(seconds, 0)
    with suppress(KeyError, ValueError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    return None
