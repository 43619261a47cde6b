"""This machine's data, through the same API with no server: each call is served in this process."""

import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

import django
import httpx
from django.apps import apps
from django.conf import settings
from django.db import connections

from analysis.progress import Progress, silent
from models_app.bots.served.function import given_as
from sayso import environment, startup
from sayso.client.connection import Connection
from sayso.client.errors import Error, explained
from sayso.systems import require_supported_system

T = TypeVar("T")


class Here(Connection):
    def __init__(self, *, progress: bool) -> None:
        user = _apart(_start, silent)
        # The address is the one that links get from a command.
        super().__init__("http://127.0.0.1:8000", progress=progress, transport=_Transport(user))
        self.url = str(settings.SAYSO_HOME)
        self._functions: dict[str, Any] = {}

    @contextmanager
    def allowing(self, model: str, function: Any, options: Mapping[str, Any]) -> Iterator[None]:
        from models_app.bots.site.loading import named_by_a_command

        # Remembered, so that later calls can name the bot.
        self._functions[model] = function = function or self._functions.get(model)
        with given_as(model, function), named_by_a_command(model, options):
            yield


class _Transport(httpx.BaseTransport):
    def __init__(self, user: Any) -> None:
        self.user = user

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        from sayso.client.serving import serve  # Django's models exist by now.

        return _apart(partial(serve, request, self.user), request.extensions["progress"])


def _start(progress: Progress) -> Any:
    require_supported_system()
    if not settings.configured:
        # A settings module would set this process's time zone, and LOGGING replace its logging.
        own = {k: v for k, v in vars(import_module("sayso.settings")).items() if k.isupper()}
        settings.configure(**own, LOGGING_CONFIG=None)
    if not hasattr(settings, "SAYSO_HOME"):
        raise Error("This process runs another Django site. Connect to Sayso by its address.")
    if (wanted := environment.home()) != settings.SAYSO_HOME:
        raise Error(
            f"This process has opened the data in {settings.SAYSO_HOME}. Restart Python to open "
            f"{wanted}."
        )
    if not apps.ready:
        django.setup()
    startup.prepare_database()
    return import_module("sayso.client.serving").caller()


def _apart(work: Callable[[Progress], T], progress: Progress) -> T:
    """Does `work` in a thread, since Django refuses one with an event loop, as a notebook's has.

    Ctrl+C reaches the work at its next step, where it unwinds as it would in a command.
    """
    outcome: Future[T] = Future()
    stopping = threading.Event()
    steps = [(0, 0, "")]

    def step(done: int, total: int, stage: str) -> None:
        if stopping.is_set():
            stopping.clear()  # Taking work back has steps too.
            raise KeyboardInterrupt
        steps[0] = (done, total, stage)

    def run() -> None:
        try:
            try:
                result = work(step)
            finally:
                if settings.configured:
                    connections.close_all()
            outcome.set_result(result)
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=[run], name="sayso", daemon=True).start()
    try:
        # Drawn from this thread, whose output a notebook puts under the right cell.
        while not wait([outcome], 0.1).done:
            if steps[0][2]:
                progress(*steps[0])
    except KeyboardInterrupt:
        stopping.set()
        progress(0, 0, "Stopping after the current step")
        wait([outcome])
        raise
    with explained():
        return outcome.result()
