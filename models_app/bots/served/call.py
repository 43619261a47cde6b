"""How a team's own endpoint is called, and where its reply holds the answer."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

import jmespath
from jmespath.exceptions import JMESPathError

from analysis.errors import InputError
from models_app.bots.served.values import NAMES, as_text

METHODS = ("POST", "GET", "PUT")
EVENTS = ("pieces", "whole")
PATHS = ("answer", "sources", "prompt_tokens", "completion_tokens", "cut_off")

_KNOWN = (*NAMES, "key")
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_SECRET = re.compile(
    r".*(authorization|auth|cookie|token|secret|password)"
    r"|(.*-|.*(api|access|auth|secret|private|subscription)_?)?key",
    re.I,
)
_BEARER = re.compile(r"Bearer \S+")
_PRINTABLE = "".join(c for c in map(chr, range(32, 127)) if c != "%")


@dataclass(frozen=True)
class Call:
    url: str
    answer: str = ""
    """A JMESPath into the reply, or into each event of a stream. `@` is a reply of plain text."""
    body: Any = None
    method: str = ""
    """By default POST, or GET if there is no body."""
    headers: Mapping[str, str] = field(default_factory=dict)
    sources: str = ""
    events: str = "pieces"
    """Whether a stream's events each hold a piece of the answer, or the whole of it so far."""
    prompt_tokens: str = "usage.prompt_tokens || usage.input_tokens"
    completion_tokens: str = "usage.completion_tokens || usage.output_tokens"
    cut_off: str = "choices[0].finish_reason == 'length' || stop_reason == 'max_tokens'"

    @classmethod
    def read(cls, url: str, given: Mapping[str, Any]) -> "Call":
        """No message quotes a value, which may be a key that was pasted by mistake."""
        names = [one.name for one in fields(cls)][1:]
        if not isinstance(given, Mapping):
            raise InputError("An endpoint’s call is a mapping with a body and an answer.")
        if unknown := sorted(set(given) - set(names)):
            raise InputError(f"An endpoint has no “{unknown[0]}”. It has {', '.join(names)}.")
        call = cls(url, **{name: value for name, value in given.items() if value not in (None, "")})
        call._check_reading()
        call._check_request()
        return call

    @cached_property
    def placeholders(self) -> frozenset[str]:
        texts = (self.url, *self.headers.values(), *(text for _, text in _leaves(self.body)))
        return frozenset(name for text in texts for name in _PLACEHOLDER.findall(str(text)))

    def request(self, values: Mapping[str, Any]) -> tuple[str, str, dict[str, str], Any]:
        """The method, address, headers and body. A value is data wherever it is put."""
        headers = {
            name.lower(): _put(str(v), values, _in_header) for name, v in self.headers.items()
        }
        if values["key"] and "key" not in self.placeholders:
            headers["authorization"] = f"Bearer {values['key']}"
        method = self.method.upper() or ("GET" if self.body is None else "POST")
        return method, _put(self.url, values, _in_url), headers, _filled(self.body, values)

    def _check_reading(self) -> None:
        if not self.answer:
            raise InputError("answer: say where the reply holds the answer, as in data.reply.")
        for name in filter(self.__getattribute__, PATHS):
            try:
                jmespath.compile(getattr(self, name))
            except (JMESPathError, TypeError, ValueError, RecursionError):
                raise InputError(f"{name}: this is no JMESPath, such as data.reply.") from None
        if self.events not in EVENTS:
            raise InputError(f"events: write {' or '.join(EVENTS)}.")

    def _check_request(self) -> None:
        if str(self.method).upper() not in ("", *METHODS):
            raise InputError(f"method: write one of {', '.join(METHODS)}.")
        if not isinstance(self.body, dict | list | None):
            raise InputError('body: write a mapping, as in {message: "{question}"}.')
        if not isinstance(self.headers, dict):
            raise InputError('headers: write a mapping, as in {X-Api-Key: "{key}"}.')
        for name, value in self.headers.items():
            plain = isinstance(value, str | int) and re.fullmatch("[ -~]*", str(value))
            if not (plain and re.fullmatch(r"[\w-]+", name, re.ASCII)):
                raise InputError("headers: each is a name and one line of ASCII text, in quotes.")
            if name.lower() in ("host", "content-length", "transfer-encoding"):
                raise InputError(f"headers: {name} follows from the address and the body.")
        address = urlsplit(self.url)
        if "{" in address.netloc or "{key}" in self.url:
            raise InputError("url: the host takes no placeholder, and {key} goes in a header.")
        for name, value in (*self.headers.items(), *parse_qsl(address.query), *_leaves(self.body)):
            written_out = isinstance(value, str) and value and "{" not in value
            if written_out and (_SECRET.fullmatch(name) or _BEARER.fullmatch(value)):
                raise InputError(
                    f"“{name}” looks like a secret, which Sayso does not store. Name its "
                    "environment variable as the key’s, and write {key} in a header or the body."
                )
        if unknown := sorted(self.placeholders - set(_KNOWN)):
            known = ", ".join(f"{{{name}}}" for name in _KNOWN)
            raise InputError(f"{{{unknown[0]}}} is no placeholder. There are {known}.")
        if not self.placeholders & {"question", "messages"}:
            raise InputError('The request needs "{question}" or "{messages}", in quotes.')
        if len(json.dumps(self.body)) > 100_000:
            raise InputError("body: this is over 100,000 characters.")


def _leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        # YAML reads a placeholder without quotes as a mapping.
        if list(value.values()) == [None] and (only := next(iter(value))) in _KNOWN:
            raise InputError(f'body: write "{{{only}}}" in quotes.')
        for key, inner in value.items():
            yield from _leaves(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, name)
    else:
        yield name, value


def _filled(body: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(body, dict):
        return {name: _filled(inner, values) for name, inner in body.items()}
    if isinstance(body, list):
        return [_filled(inner, values) for inner in body]
    if not isinstance(body, str):
        return body
    whole = _PLACEHOLDER.fullmatch(body)
    return values[whole[1]] if whole else _put(body, values, lambda _, text: text)


def _put(text: str, values: Mapping[str, Any], escape: Callable[[str, str], str]) -> str:
    """In one pass, so that a question which spells a placeholder is not given its value."""
    return _PLACEHOLDER.sub(lambda found: escape(found[1], as_text(found[1], values)), text)


def _in_url(_: str, text: str) -> str:
    # Dots alone would climb the path.
    return quote(text, safe="", errors="replace") if text.strip(".") else "%2E" * len(text)


def _in_header(name: str, text: str) -> str:
    return text if name == "key" else quote(text.strip(), safe=_PRINTABLE, errors="replace")
