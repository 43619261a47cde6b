"""Bots that Sayso calls: OpenAI-compatible servers, a team's own endpoints, and functions."""

from typing import Any

from models_app.bots.protocol import Bot
from models_app.bots.served.endpoint import Endpoint


def load(model: str, **endpoint: Any) -> Bot:
    from models_app.bots.served.chat import ServedBot

    return ServedBot(model, Endpoint.from_command(**endpoint))
