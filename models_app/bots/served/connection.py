"""Requests to one endpoint by the official client: several at a time, patient, and discreet."""

import random
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import count, islice
from typing import Any, TypeVar

import openai

from analysis.errors import InputError
from models_app.bots.served.endpoint import Endpoint
from models_app.bots.served.failures import Failure

T = TypeVar("T")
R = TypeVar("R")

FIRST_WAIT, LONGEST_BACKOFF, LONGEST_WAIT = 0.5, 30.0, 120.0
# A busy or loading server gets about three minutes. One that fails, or was never there, gets few.
TRIES_WHEN_BUSY, TRIES_WHEN_BROKEN = 12, 4
_PLAIN_HEADERS = frozenset(
    {"host", "accept", "accept-encoding", "connection", "content-type", "content-length"}
    | {"user-agent"}
)


class RequestFailed(InputError):
    def __init__(self, message: str, failure: Failure) -> None:
        super().__init__(message)
        self.failure = failure


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.has_answered = False
        self._key = endpoint.key()
        self._batch = threading.local()
        self._client = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=self._key or "none",  # Given nothing, the client would take OPENAI_API_KEY.
            timeout=openai.Timeout(endpoint.timeout, connect=10),
            max_retries=0,  # Its own retries cannot be cancelled, and retry an empty account.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, event_hooks={"request": [self._sign]}
            ),
        )

    def post(self, path: str, body: dict[str, Any]) -> Any:
        """The reply's JSON. Raises RequestFailed once waiting cannot help."""
        stopped: threading.Event = getattr(self._batch, "stopped", None) or threading.Event()
        for tries in count(1):
            reply = self._send(path, body)
            if not isinstance(reply, Failure):
                self.has_answered = True
                return reply
            busy = reply.status in (429, 503) or (self.has_answered and reply.status != 500)
            backoff = min(FIRST_WAIT * 2 ** (tries - 1), LONGEST_BACKOFF) * random.uniform(0.75, 1)
            seconds = backoff if reply.wait is None else reply.wait
            spent = tries >= (TRIES_WHEN_BUSY if busy else TRIES_WHEN_BROKEN)
            if not reply.may_pass or spent or seconds > LONGEST_WAIT or stopped.wait(seconds):
                break
        raise RequestFailed(self._explain(reply), reply)

    def each(self, work: Callable[[T], R], inputs: Sequence[T]) -> Iterator[list[tuple[int, R]]]:
        """Results with their indexes as they come, in a list at least once a second.

        After an error nothing new is sent. What was already asked for, and so paid for, is
        handed over before the error is raised.
        """
        stopped = threading.Event()
        pool = ThreadPoolExecutor(
            self.endpoint.concurrency,
            initializer=setattr,
            initargs=(self._batch, "stopped", stopped),
        )
        waiting = enumerate(inputs)
        running: dict[Future[R], int] = {}
        error: BaseException | None = None

        def top_up() -> None:
            room = 0 if error else self.endpoint.concurrency - len(running)
            running.update((pool.submit(work, given), at) for at, given in islice(waiting, room))

        try:
            top_up()
            while running:
                ended = {f: running.pop(f) for f in wait(running, 1, FIRST_COMPLETED).done}
                for future in ended:
                    error = error or future.exception()
                if error:
                    stopped.set()
                top_up()
                yield [(at, f.result()) for f, at in ended.items() if not f.exception()]
            if error:
                raise error
        finally:
            stopped.set()
            pool.shutdown(wait=False)

    def redact(self, text: str) -> str:
        # A local server's stand-in key, such as "ollama", is no secret and may be a real word.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

    def _sign(self, request: Any) -> None:
        """The client adds what it finds in OPENAI_* variables, which is for no other server."""
        if not self.endpoint.is_openai:
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _send(self, path: str, body: dict[str, Any]) -> Any:
        try:
            reply = self._client.post(path, body=body, cast_to=object)
        except openai.APIStatusError as error:
            return Failure.read(error.status_code, error.body, error.response.headers)
        except openai.APIConnectionError as error:
            return Failure(0, str(error.__cause__ or "") or error.message)
        except ValueError:
            return Failure(502, "the reply is not valid JSON")
        if isinstance(reply, dict) and (inner := reply.get("error")):
            # Gateways pass on a provider's error inside a 200.
            code = inner.get("code") if isinstance(inner, dict) else None
            return Failure.read(code if isinstance(code, int) else 500, inner, {})
        return reply

    def _explain(self, failure: Failure) -> str:
        url, variable, status = self.endpoint.base_url, self.endpoint.key_variable, failure.status
        said = self.redact(failure.message)[:300]
        if status == 0:
            return f"No reply from {url} ({said}). Check the address, and that the server is up."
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
        if status == 404:
            return (
                f"{url} does not know this model or this call. Check the model’s name, and the "
                f"address, which usually ends in /v1. The server said: {said}"
            )
        if failure.wait and failure.wait > LONGEST_WAIT:
            return f"{url} asks for a wait of {failure.wait / 60:.0f} minutes. Resume after that."
        return f"{url} answered {status}: {said}"
