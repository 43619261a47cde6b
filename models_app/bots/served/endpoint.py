"""A server's address, and the one key that may be sent to it."""

import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from analysis.errors import InputError

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_KEY = "OPENAI_API_KEY"
LIMIT_FIELDS = ("max_tokens", "max_completion_tokens")
MAX_CONCURRENCY = 256
SERVER_OPTIONS = ("base_url", "key_variable", "limit_field", "concurrency")


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    key_variable: str = ""
    """The environment variable that holds the key. The key itself is never stored."""
    limit_field: str = ""
    """The token limit's name here. If empty: OpenAI's own at OpenAI, and elsewhere max_tokens."""
    concurrency: int = 8
    """Requests at a time, from each worker."""
    timeout: float = 300

    def __post_init__(self) -> None:
        object.__setattr__(self, "base_url", clean_url(self.base_url))
        # The suffix keeps other secrets, such as DATABASE_URL, from being named here. The message
        # does not repeat the text, which may be a key pasted by mistake.
        if self.key_variable and not re.fullmatch(r"[A-Z][A-Z0-9_]*_API_KEY", self.key_variable):
            raise InputError(
                "Give the name of an environment variable that ends in _API_KEY, such as "
                "VLLM_API_KEY, and not the key itself."
            )
        if self.key_variable == OPENAI_KEY and not self.is_openai:
            raise InputError(
                f"{OPENAI_KEY} is sent to OpenAI alone. Put this server’s key in a variable of "
                "its own, such as VLLM_API_KEY."
            )
        if self.limit_field not in ("", *LIMIT_FIELDS):
            raise InputError(f"The token limit’s field must be {' or '.join(LIMIT_FIELDS)}.")
        if not 1 <= self.concurrency <= MAX_CONCURRENCY:
            raise InputError(f"Requests at a time must be from 1 to {MAX_CONCURRENCY}.")

    @classmethod
    def from_command(cls, base_url: str | None = None, **more: Any) -> "Endpoint":
        """With no address, OpenAI. Any other server gets a key only if its variable is named."""
        given = {name: value for name, value in more.items() if value is not None}
        address = base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL
        if cls(address).is_openai:
            given.setdefault("key_variable", OPENAI_KEY)
        return cls(address, **given)

    @property
    def is_openai(self) -> bool:
        return bool(re.match(r"https://(\w+\.)?api\.openai\.com(/|$)", self.base_url))

    def key(self) -> str:
        if not self.key_variable:
            return ""
        key = os.environ.get(self.key_variable, "").strip()
        if not key:
            raise InputError(
                f"{self.base_url} needs a key. Set the environment variable {self.key_variable} "
                "where the command or the worker runs."
            )
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.key_variable} holds a character that no key has.")
        return key


def clean_url(address: str) -> str:
    """The base of the API, from it, a bare host, or the address of one of its calls."""
    try:
        parts = urlsplit(address.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"[\s\\]", address.strip()):
        raise InputError("Give the server’s address with its scheme: http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(
            "The server’s address must hold no password and no “?”. "
            "Its key goes in an environment variable."
        )
    path = re.sub(r"/(chat/completions|embeddings|models)$", "", parts.path.rstrip("/"))
    return f"{parts.scheme}://{parts.netloc.lower()}{path if parts.path.strip('/') else '/v1'}"
