"""From a bot's name to a bot. Providers are imported late, so each needs only its own libraries."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from models_app.bots.protocol import Bot

PROVIDERS = {
    "hf": "models_app.bots.huggingface",
    "openai": "models_app.bots.served",
    "api": "models_app.bots.served.api",
    "py": "models_app.bots.served.function",
}
BOT_HELP = "hf:NAME_OR_FOLDER, openai:MODEL, api:FILE or py:module:function"
# The folder that a training run saves is a bot too. It is known by one file.
TRAINED = {
    "controlled-bot.json": "models_app.control.bot",
    "calibrator.json": "models_app.calibration.bot",
}


def split_name(name: str) -> tuple[str, str]:
    """The provider, which is the prefix, and the model."""
    provider, _, model = name.strip().partition(":")
    if provider not in PROVIDERS or not model.strip():
        raise InputError(
            f"{name!r} is not a bot. Write hf:NAME_OR_FOLDER, as in "
            "hf:HuggingFaceTB/SmolLM2-360M-Instruct, or openai:MODEL, api:FILE or "
            "py:module:function."
        )
    return provider, model.strip()


def is_served(name: str) -> bool:
    """Whether an OpenAI-compatible server runs it."""
    return name.strip().startswith("openai:")


def is_own(name: str) -> bool:
    """Whether it is a team's own endpoint or function, and not a bare model."""
    return name.strip().startswith(("api:", "py:"))


def typed_name(text: str, *, served: bool) -> str:
    """A model's whole name, from one typed with or without its prefix, or as its hub address."""
    text = text.strip().removeprefix("https://huggingface.co/").rstrip("/")
    if text.partition(":")[0] in PROVIDERS:
        return text
    return f"{'openai' if served else 'hf'}:{text}"


def folder_of(name: str) -> Path | None:
    """The folder that a bot is loaded from, if it is from neither the hub nor a server."""
    provider, model = split_name(name)
    # Unlike Path's, these take a name that no file could have without an error.
    folder = Path(os.path.expanduser(model))  # noqa: PTH111
    return folder if provider == "hf" and os.path.isdir(folder) else None  # noqa: PTH112


def trained_module(name: str) -> str | None:
    """The module that loads it, if it is the folder of a training run."""
    folder = folder_of(name)
    return next((by for file, by in TRAINED.items() if folder and (folder / file).is_file()), None)


def load_bot(name: str, **endpoint: Any) -> Bot:
    """The bot of that name. `endpoint` (`base_url` and the like) is for a served bot."""
    provider, model = split_name(name)
    endpoint = {key: value for key, value in endpoint.items() if value is not None}
    if trained := trained_module(name):
        bot: Bot = import_module(trained).load(folder_of(name), **endpoint)
        return bot
    if endpoint and provider == "hf":
        raise InputError(
            f"{name} runs on this machine. Only openai:MODEL takes a server's address."
        )
    loaded: Bot = import_module(PROVIDERS[provider]).load(model, **endpoint)
    return loaded
