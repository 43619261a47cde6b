"""From a bot's name to a bot. Providers are imported late, so each needs only its own libraries."""

from importlib import import_module
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from models_app.bots.protocol import Bot

PROVIDERS = {"hf": "models_app.bots.huggingface", "openai": "models_app.bots.served"}
# The folder that a training run saves is a bot too. It is known by one file.
TRAINED = {
    "controlled-bot.json": "models_app.control.bot",
    "calibrator.json": "models_app.calibration.bot",
}


def split_name(name: str) -> tuple[str, str]:
    """The provider and the model of `hf:NAME_OR_FOLDER` or `openai:MODEL`."""
    provider, _, model = name.strip().partition(":")
    if provider not in PROVIDERS or not model.strip():
        raise InputError(
            f"{name!r} is not a bot. Write hf:NAME_OR_FOLDER, as in "
            "hf:HuggingFaceTB/SmolLM2-360M-Instruct, or openai:MODEL."
        )
    return provider, model.strip()


def load_bot(name: str, **endpoint: Any) -> Bot:
    """The bot of that name. `endpoint` (`base_url` and the like) is for a served bot."""
    provider, model = split_name(name)
    endpoint = {key: value for key, value in endpoint.items() if value is not None}
    if provider == "hf":
        for marker, trained in TRAINED.items():
            if (folder := Path(model).expanduser()).joinpath(marker).is_file():
                bot: Bot = import_module(trained).load(folder, **endpoint)
                return bot
    if provider == "hf" and endpoint:
        raise InputError(
            f"{name} runs on this machine. Only openai:MODEL takes a server's address."
        )
    loaded: Bot = import_module(PROVIDERS[provider]).load(model, **endpoint)
    return loaded
