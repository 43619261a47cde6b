"""A server's address, and the one key that may be sent to it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from analysis.errors import InputError
from annotation import plain_yaml

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_KEY = "OPENAI_API_KEY"
LIMIT_FIELDS = ("max_tokens", "max_completion_tokens")
MAX_CONCURRENCY = 256
TIMEOUT, MAX_TIMEOUT = 300, 3600
SERVER_OPTIONS = ("base_url", "key_variable", "limit_field", "concurrency", "timeout")


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    key_variable: str = ""
    """The environment variable that holds the key. The key itself is never stored."""
    limit_field: str = ""
    """The token limit's name here. If empty: OpenAI's own at OpenAI, and elsewhere max_tokens."""
    concurrency: int = 8
    """Requests at a time, from each worker."""
    timeout: float = TIMEOUT
    """The seconds that a whole reply may take."""
    call: dict[str, Any] | None = None
    """For a team's own endpoint, the fields of a `Call`. `base_url` is then its whole address."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "base_url", clean_url(self.base_url, whole=self.call is not None))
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
        check_limits(self.concurrency, self.timeout)
        if self.call is not None:
            from models_app.bots.served.call import Call

            if "key" in Call.read(self.base_url, self.call).placeholders and not self.key_variable:
                raise InputError("The request has {key}, so name the variable that holds the key.")

    @classmethod
    def from_file(cls, file: str, **more: Any) -> "Endpoint":
        """A team's own endpoint, as the file of an `api:` bot describes it."""
        if more.keys() & {"base_url", "limit_field"}:
            raise InputError(f"api:{file} has its address and its request in its file.")
        try:
            given = plain_yaml.load(Path(file).expanduser().read_text("utf-8-sig"), typed=True)
            if not isinstance(given, dict) or "url" not in given:
                raise InputError("An endpoint’s file has url, body and answer.")
            url, variable = str(given.pop("url")), str(given.pop("key_variable", None) or "")
            own = {name: given.pop(name) for name in ("concurrency", "timeout") if name in given}
            own["key_variable"] = variable
            return cls(url, **own | more, call=given)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or "It is not UTF-8"
            raise InputError(f"Cannot read {file}: {cause}.") from None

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


def check_limits(concurrency: int, timeout: float) -> None:
    if type(concurrency) is not int or not 1 <= concurrency <= MAX_CONCURRENCY:
        raise InputError(f"Requests at a time must be from 1 to {MAX_CONCURRENCY}.")
    if type(timeout) not in (int, float) or not 0 < timeout <= MAX_TIMEOUT:
        raise InputError(f"The time limit must be above 0 and up to {MAX_TIMEOUT:,} seconds.")


def openai_headers() -> dict[str, str]:
    """Whom OpenAI bills, from the variables that its own client reads."""
    names = {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"}
    return {header: os.environ[name] for header, name in names.items() if os.environ.get(name)}


def without_keys(text: str) -> str:
    """For an error from code that may have used any key in the environment."""
    for name, value in os.environ.items():
        if name.endswith(("_KEY", "_TOKEN")) and len(value.strip()) >= 8:
            text = text.replace(value.strip(), "[key]")
    return text


def clean_url(address: str, *, whole: bool = False) -> str:
    """The base of the API, from it, a bare host, or the address of one of its calls.

    A `whole` address stays as it is.
    """
    try:
        parts = urlsplit(address.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"[\s\\\x00-\x1f\x7f]", address.strip()):
        raise InputError("Give the server’s address with its scheme: http://localhost:8000/v1")
    if whole and "@" not in parts.netloc and not parts.fragment:
        return address.strip()
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(
            f"The server’s address must hold no password and no “{'#' if whole else '?'}”. "
            "Its key goes in an environment variable."
        )
    path = re.sub(r"/(chat/completions|embeddings|models)$", "", parts.path.rstrip("/"))
    return f"{parts.scheme}://{parts.netloc.lower()}{path if parts.path.strip('/') else '/v1'}"
