"""One HTTP request to an endpoint: with its key, within a size and a time, and discreet."""

import json
import re
import ssl
import time
import weakref
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx
import orjson

from models_app.bots.served.endpoint import Endpoint, openai_headers
from models_app.bots.served.failures import LONGEST_WAIT, Failure, RequestFailed
from models_app.bots.served.streams import Event, events_in, is_over

MAX_BYTES = 64 * 2**20
"""Of a reply from a model's server, which may hold vectors or each token's rivals."""
BLANKED = "[key]"


@dataclass(frozen=True)
class Response:
    status: int
    kind: str
    text: str
    seconds: float

    @property
    def events(self) -> list[Event] | None:
        """None unless it was streamed."""
        return events_in(self.text, self.kind)


class Connection:
    def __init__(self, endpoint: Endpoint, max_bytes: int = MAX_BYTES) -> None:
        self.endpoint, self.max_bytes = endpoint, max_bytes
        self.key = endpoint.key()
        self.watched: list[tuple[httpx.Request, Response | None]] | None = None
        """Set to a list, it is given each request and its reply, with the key in them."""
        # A client for each request in flight: a shared pool searches all its connections each time.
        self._idle: list[httpx.Client] = []
        weakref.finalize(self, _close, self._idle)

    def post(self, path: str, body: dict[str, Any]) -> tuple[Any, float]:
        """A call of OpenAI's API: the reply's JSON, or its events if streamed, and the seconds."""
        headers = openai_headers() if self.endpoint.is_openai else {}
        if self.key:
            headers["authorization"] = f"Bearer {self.key}"
        response = self.send("POST", self.endpoint.base_url + path, headers, body)
        parts = self.parts(response)
        for part in parts:
            self.check(part)
        return (parts if response.kind == "text/event-stream" else parts[0]), response.seconds

    def send(self, method: str, url: str, headers: Mapping[str, str], body: Any) -> Response:
        """A whole reply with a good status, or RequestFailed. No cookie is kept for the next."""
        usual = {"user-agent": "sayso", "accept": "application/json, text/event-stream, */*"}
        if body is not None:
            usual["content-type"] = "application/json"
        content = None if body is None else json.dumps(body).encode()
        try:
            request = httpx.Request(method, url, headers=usual | dict(headers), content=content)
        except httpx.InvalidURL:
            raise self.failed(Failure(413, "the question is too long for an address")) from None
        limit = self.endpoint.timeout
        request.extensions["timeout"] = httpx.Timeout(limit, connect=min(limit, 10)).as_dict()
        try:
            client = self._idle.pop()
        except IndexError:
            client = httpx.Client(verify=_trusted(), follow_redirects=False)
        response = None
        try:
            response, replied = self._receive(client, request)
        except (httpx.ReadTimeout, TimeoutError):
            raise self.failed(Failure.late(limit)) from None
        except httpx.HTTPError as error:
            raise self.failed(Failure(0, str(error) or type(error).__name__)) from None
        finally:
            self._idle.append(client)
            if self.watched is not None:
                self.watched.append((request, response))
        if response.status >= 300:
            raise self.failed(Failure.read(response.status, parse(response.text), replied))
        return response

    def parts(self, response: Response) -> list[Any]:
        """The JSON of the reply, or of each of its events. What is not JSON stays text."""
        try:
            events = response.events
        except EOFError:
            raise self.failed(Failure(502, "the stream broke off")) from None
        if broken := next((event for event in events or () if event.name == "error"), None):
            raise self.failed(Failure.inside(parse(broken.data)))
        return [parse(response.text)] if events is None else [parse(e.data) for e in events]

    def check(self, part: Any) -> None:
        """Gateways pass on a provider's error inside a 200, and a stream has no other way."""
        if isinstance(part, dict) and part.get("error"):
            raise self.failed(Failure.inside(part))

    def failed(self, failure: Failure) -> RequestFailed:
        return RequestFailed(self._explain(failure), failure)

    def redact(self, value: Any) -> Any:
        """A text or JSON without the key."""
        # A local server's stand-in key, such as "ollama", is no secret and may be a real word.
        if len(self.key) < 8:
            return value
        if isinstance(value, dict):
            return {self.redact(name): self.redact(inner) for name, inner in value.items()}
        if isinstance(value, list):
            return list(map(self.redact, value))
        return _spellings(self.key).sub(BLANKED, value) if isinstance(value, str) else value

    def _receive(
        self, client: httpx.Client, request: httpx.Request
    ) -> tuple[Response, Mapping[str, str]]:
        began, body = time.monotonic(), bytearray()
        with closing(client.send(request, stream=True)) as reply:
            kind = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > self.max_bytes:
                    too_large = f"its reply is over {self.max_bytes // 2**20} MB"
                    raise self.failed(Failure(200, too_large))
                # The client's limit is on each read, which a trickle never reaches.
                if time.monotonic() - began > self.endpoint.timeout:
                    raise TimeoutError
                if is_over(body, kind):
                    break
        text = body.decode(reply.encoding or "utf-8", "replace").removeprefix("\ufeff")
        return Response(reply.status_code, kind, text, time.monotonic() - began), reply.headers

    def _explain(self, failure: Failure) -> str:
        url, variable, status = self.endpoint.base_url, self.endpoint.key_variable, failure.status
        said = self.redact(failure.message)[:300]
        if failure.overtime:
            return f"{url} {said}."
        if status == 0:
            return f"No reply from {url} ({said}). Check the address, and that the server is up."
        if status == 200:
            return f"{url} answered, but {said}."
        if 300 <= status < 400:
            return f"{url} redirects elsewhere, and a key must not follow. Give the final address."
        if status == 401 and variable:  # The server's words would quote part of the key.
            return f"{url} did not accept the key in {variable}."
        if status == 401:
            return (
                f"{url} wants a key. Put it in an environment variable such as VLLM_API_KEY, and "
                "name that variable along with the server’s address. "
                "OPENAI_API_KEY is sent to OpenAI alone."
            )
        if failure.out_of_credit:
            return f"The account at {url} is out of credit or quota. The server said: {said}"
        if status == 404 and not self.endpoint.call:
            return (
                f"{url} does not know this model or this call. Check the model’s name, and the "
                f"address, which usually ends in /v1. The server said: {said}"
            )
        if failure.wait and failure.wait > LONGEST_WAIT:
            return f"{url} asks for a wait of {failure.wait / 60:.0f} minutes. Resume after that."
        return f"{url} answered {status}: {said}"


def parse(text: str) -> Any:
    # The second also reads -Infinity and half of a surrogate pair.
    for loads in (orjson.loads, json.loads):
        with suppress(ValueError, RecursionError):
            return loads(text)
    return text


@cache
def _spellings(key: str) -> re.Pattern[str]:
    """The key as it is, or with characters escaped as in JSON or in an address."""
    each = (rf"(?:\\?{re.escape(c)}|(?i:(?:%|\\u00){ord(c):02x}))" for c in key)
    return re.compile("".join(each))


@cache
def _trusted() -> ssl.SSLContext:
    """With the system's authorities, which is where a company puts its own."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    return context


def _close(clients: list[httpx.Client]) -> None:
    for client in clients:
        client.close()
