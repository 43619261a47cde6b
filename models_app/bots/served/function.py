"""A Python function as a bot."""

import asyncio
import hashlib
import inspect
import json
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict
from functools import cache, partial, reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from models_app.bots.prompts import messages
from models_app.bots.protocol import DEFAULT_SETTINGS, BotSettings, Prompt, Reply
from models_app.bots.served.endpoint import TIMEOUT, check_limits, without_keys
from models_app.bots.served.failures import Failure, RequestFailed
from models_app.bots.served.remote import MAX_CHARACTERS, RemoteBot, Schema
from models_app.bots.served.values import NAMES, count_of, reply_from, values_for

_GIVEN: ContextVar[tuple[str, Any]] = ContextVar("given", default=("", None))


class FunctionBot(RemoteBot):
    """Its parameters' names say what it is given. A first one of any other name gets the question.

    It is called once at a time unless told otherwise, since it may not be safe among threads.
    """

    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        concurrency: int = 1,
        timeout: float = TIMEOUT,
    ) -> None:
        check_limits(concurrency, timeout)
        super().__init__(concurrency)
        self.name, self.function, self.timeout = name, function, timeout
        try:
            signature = inspect.signature(function)
            first, *others = signature.parameters
            self._first = first if first in NAMES else "question"
            self._named = [other for other in others if other in NAMES]
            signature.bind("", **dict.fromkeys(self._named))
        except (TypeError, ValueError):
            raise InputError(
                f"py:{name} must be a function of the question, or of: {', '.join(NAMES)}."
            ) from None
        self._taken = {self._first, *self._named}
        self._revision = _revision_of(function)

    def describe(self, settings: BotSettings = DEFAULT_SETTINGS) -> dict[str, Any]:
        told = bool(self._taken & {"system", "messages"})
        return {
            "bot": f"py:{self.name}",
            "model": self.name,
            "revision": self._revision,
            "prompt": messages("{question}", settings)
            if told
            else values_for("{question}", settings, ())["question"],
            "settings": asdict(settings),
            "takes": sorted(self._taken),
        }

    def ask(self, question: Prompt, settings: BotSettings, schema: Schema | None = None) -> Reply:
        return self.caller.call(lambda: self._once(values_for(question, settings, self._taken)))

    def _once(self, values: Mapping[str, Any]) -> Reply:
        outcome: Future[Any] = Future()

        def run() -> None:
            try:
                given = self.function(values[self._first], **{n: values[n] for n in self._named})
                outcome.set_result(_whole(given))
            except BaseException as error:
                outcome.set_exception(error)

        began = time.monotonic()
        # A function cannot be interrupted, so one that runs out of time is left behind.
        threading.Thread(target=run, daemon=True).start()
        if not wait([outcome], self.timeout).done:
            raise self._failed(Failure.late(self.timeout))
        if error := outcome.exception():
            raise self._failed(Failure(500, f"raised {type(error).__name__}: {error}"))
        result = outcome.result()
        said = result if isinstance(result, Mapping) else {"answer": result}
        if not isinstance(said.get("answer"), str):
            wanted = "a text, or a dict with the text as its answer"
            raise self._failed(Failure(200, f"returned {type(result).__name__}, not {wanted}"))
        return reply_from(
            said["answer"],
            json.loads(json.dumps(said.get("sources"), default=str)),
            cut_off=bool(said.get("cut_off")),
            seconds=time.monotonic() - began,
            prompt_tokens=count_of(said.get("prompt_tokens")),
            completion_tokens=count_of(said.get("completion_tokens")),
        )

    def _failed(self, failure: Failure) -> RequestFailed:
        return RequestFailed(f"py:{self.name} {without_keys(failure.message)[:300]}.", failure)


def _revision_of(function: Callable[..., Any]) -> str | None:
    """Follows its source and the texts that it names, such as a prompt. Else a judge that was
    edited and run again would keep its old verdicts."""
    bound = (function.args, function.keywords) if isinstance(function, partial) else ((), {})
    function = inspect.unwrap(function.func if isinstance(function, partial) else function)
    try:
        source, named = inspect.getsource(function), inspect.getclosurevars(function)
    except (OSError, TypeError, ValueError):
        return None
    values = [*bound[0], *(dict(named.globals) | dict(named.nonlocals) | bound[1]).values()]
    texts = sorted(value for value in values if isinstance(value, str))
    return hashlib.sha256(ascii([source, texts]).encode()).hexdigest()[:12]


def _whole(given: Any) -> Any:
    """What a function returns, once it has been awaited and its pieces joined."""
    if inspect.isawaitable(given) or isinstance(given, AsyncIterator):
        return asyncio.run_coroutine_threadsafe(_awaited(given), _loop()).result()
    if not isinstance(given, Iterator):
        return given
    text = ""
    for piece in given:
        if len(text := text + piece) > MAX_CHARACTERS:
            break
    return text


async def _awaited(given: Any) -> Any:
    if not isinstance(given, AsyncIterator):
        return await given
    text = ""
    async for piece in given:
        if len(text := text + piece) > MAX_CHARACTERS:
            break
    return text


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for all calls, since an async client belongs to the loop that it first ran in."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


@contextmanager
def given_as(model: str, function: Callable[..., Any] | None) -> Iterator[None]:
    """Within this, that name stands for a function which need not be importable."""
    token = _GIVEN.set((model, function))
    try:
        yield
    finally:
        _GIVEN.reset(token)


def load(name: str, concurrency: int = 1, timeout: float = TIMEOUT, **server: Any) -> FunctionBot:
    if server:
        raise InputError(f"py:{name} runs here, and takes no server’s address or key.")
    model, given = _GIVEN.get()
    found = given if given is not None and model == f"py:{name}" else _imported(name)
    if inspect.iscoroutinefunction(found) or inspect.isasyncgenfunction(found):
        _loop()  # Before threads can race to make it.
    return FunctionBot(name, found, concurrency, timeout)


def _imported(name: str) -> Any:
    module, _, function = name.partition(":")
    if not (module and function):
        raise InputError(f"py:{name} is not a bot. Write py:module:function.")
    # A console script, unlike `python`, does not look in the folder that it was started in.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        return reduce(getattr, function.split("."), import_module(module))
    except Exception as error:
        cause = without_keys(f"{type(error).__name__}: {error}")
        raise InputError(f"Cannot load py:{name}. {cause}") from None
