"""From a stored bot to one that answers. For workers and commands: it may import torch."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from analysis.errors import InputError
from models_app.bots import protocol
from models_app.bots.loading import load_bot
from models_app.bots.served.remote import RemoteBot
from models_app.calibration.site.stored import load_trained
from models_app.models import Bot

_NAMED: ContextVar[tuple[str, Mapping[str, Any]]] = ContextVar("named", default=("", {}))


@contextmanager
def named_by_a_command(model: str, options: Mapping[str, Any]) -> Iterator[None]:
    """Within this, that function may be run. No page, API call or worker ever gets here."""
    token = _NAMED.set((model, options))
    try:
        yield
    finally:
        _NAMED.reset(token)


def check_function(model: str) -> None:
    if model.strip().startswith("py:") and _NAMED.get()[0] != model:
        raise InputError("A Python function is a bot for commands and Python, not for the site.")


def load(bot: Bot, server: Mapping[str, Any] | None = None) -> protocol.Bot:
    """`server` stands in for a registered endpoint."""
    if bot.trained_by_id:
        return load_trained(bot.trained_by_id)
    check_function(bot.model)
    usual = _NAMED.get()[1] if bot.is_function else {}
    model = load_bot(bot.model, **(bot.endpoint.options() if bot.endpoint else server or usual))
    if isinstance(model, RemoteBot):
        # Each chunk loads it anew, and would else take an outage for a wrong address.
        model.caller.has_answered = _has_answered(bot)
    return model


def _has_answered(bot: Bot) -> bool:
    verdicts = bot.study.runs.filter(settings__judge=bot.name, predictions__isnull=False)
    return bot.study.items.filter(bot=bot.name).exists() or verdicts.exists()
