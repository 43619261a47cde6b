"""From a bot as Python names it to one that a site knows."""

import marshal
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from functools import partial
from typing import Any, Literal, TypeAlias, TypedDict

from models_app.bots.loading import is_served, split_name
from models_app.bots.served.endpoint import SERVER_OPTIONS, Endpoint
from sayso.client.connection import Connection, Json, without_none
from sayso.client.errors import Error, explained

Bot: TypeAlias = str | Callable[..., Any]
"""A function, `hf:NAME`, `openai:MODEL`, `api:FILE`, or the name of one of a study's bots."""


class Server(TypedDict, total=False):
    base_url: str
    key_variable: str
    limit_field: str
    concurrency: int
    timeout: float


class Asking(Server, total=False):
    system: str
    temperature: float
    max_tokens: int
    seed: int


class Answering(Asking, total=False):
    name: str
    style: Literal["factual", "chat"]
    brief: bool
    template: str
    examples: list[tuple[str, str]]
    with_sources: bool


def model_of(bot: Bot) -> str:
    """A function's name is the one that a command would give it."""
    if isinstance(bot, str):
        return bot.strip()
    if not callable(bot):
        raise Error(f"A bot is a function or a name such as hf:NAME, not {type(bot).__name__}.")
    function: Any = bot.func if isinstance(bot, partial) else bot
    name = getattr(function, "__name__", type(function).__name__)
    if name == "<lambda>":  # Else a second one would pass for the first, which has answered.
        name = f"lambda_{zlib.crc32(marshal.dumps(function.__code__, 2)):08x}"
    return f"py:{getattr(function, '__module__', None) or '__main__'}:{name}"


@contextmanager
def placed(
    connection: Connection, model: str, bot: Bot, server: Mapping[str, Any], known: Json | None
) -> Iterator[int | None]:
    """Makes the model ready to be asked. Gives the id of its server, if it runs on one."""
    with explained():
        provider, located = split_name(model)
    if provider == "py":
        with connection.allowing(model, bot if callable(bot) else None, server):
            yield None
    elif known:
        if server and not known["endpoint"]:
            raise Error(f"{known['name']} runs on no server, and takes no server’s options.")
        if server:
            connection.call("PATCH", f"endpoints/{known['endpoint']}", server)
        yield known["endpoint"]
    elif provider == "api" or server or is_served(model):
        read = partial(Endpoint.from_file, located) if provider == "api" else Endpoint.from_command
        with explained():
            wanted = asdict(read(**server))
        with _registered(connection, wanted, wanted if provider == "api" else server) as number:
            yield number
    else:
        yield None


@contextmanager
def bot_in(
    connection: Connection, study: str, bot: Bot, options: Mapping[str, Any]
) -> Iterator[int]:
    """The id of the study's bot. A new one is taken back if it fails without having answered."""
    settings, model = without_none(options), model_of(bot)
    server = {name: settings.pop(name) for name in SERVER_OPTIONS if name in settings}
    bots = {one["name"]: one for one in connection.each(f"{study}/bots")}
    name = model.rpartition(":")[2] if callable(bot) else model
    known = None if settings or "base_url" in server else bots.get(name)
    if known and (model.startswith("api:") or (callable(bot) and known["model"] != model)):
        known = None  # A file may have changed since, and a function may be another.
    with ExitStack() as stack:
        model = known["model"] if known else model
        endpoint = stack.enter_context(placed(connection, model, bot, server, known))
        body = {"name": name, "model": model, "endpoint": endpoint} | settings
        found = known or connection.call("POST", f"{study}/bots", body)
        if found["name"] not in bots:
            stack.enter_context(connection.taken_back(f"{study}/bots/{found['id']}"))
        yield found["id"]


@contextmanager
def _registered(connection: Connection, wanted: Json, given: Mapping[str, Any]) -> Iterator[int]:
    """Only a site admin may add or change a server. Anyone may use one that is offered."""
    same = (
        one
        for one in connection.each("endpoints")
        if (one["base_url"], one["call"]) == (wanted["base_url"], wanted["call"])
    )
    if found := next(same, None):
        if changes := {k: wanted[k] for k in given if found[k] != wanted[k]}:
            connection.call("PATCH", f"endpoints/{found['id']}", changes)
        yield found["id"]
        return
    number = connection.call("POST", "endpoints", wanted | {"offered": False})["id"]
    with connection.taken_back(f"endpoints/{number}"):
        yield number
