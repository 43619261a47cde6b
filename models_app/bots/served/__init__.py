"""Bots behind an OpenAI-compatible server: OpenAI itself, vLLM, llama.cpp, Ollama and others."""

from typing import Any

from models_app.bots.protocol import Bot
from models_app.bots.served.endpoint import Endpoint


def load(model: str, **endpoint: Any) -> Bot:
    from models_app.bots.served.chat import ServedBot

    return ServedBot(model, Endpoint.from_command(**endpoint))
