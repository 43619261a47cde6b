"""Loading a language model from the Hugging Face hub or a folder, and never its code."""

import hashlib
from pathlib import Path
from typing import Any

import transformers
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import validate_repo_id
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from analysis.errors import InputError, advice
from models_app.device import halving, hardware


def load_model(name: str) -> tuple[Any, Any]:
    """The model, on the chosen device, and its tokenizer. `NAME@REVISION` pins a hub model."""
    transformers.logging.disable_progress_bar()
    source, pinned = split_revision(name)
    options = {"revision": pinned, "trust_remote_code": False}
    try:
        config = AutoConfig.from_pretrained(source, **options)
        kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        # BERT and its kin would load as causal models too, and answer noise.
        built_as = config.architectures or ["ForCausalLM"]
        if not any(part in built_as[0] for part in ("CausalLM", "LMHead", "ConditionalGeneration")):
            raise InputError(f"{name} is a {built_as[0]}, which does not write text.")
        tokenizer = AutoTokenizer.from_pretrained(source, **options)
        model = kind.from_pretrained(source, dtype=hardware().dtype, **options)
    except Exception as error:  # A damaged or quantised model raises types of many libraries.
        if advice(error):
            raise
        raise InputError(explain(name, error)) from error
    model, _ = halving(lambda _: model.to(hardware().device), 1)
    return model.eval().requires_grad_(False), tokenizer


def explain(name: str, error: Exception) -> str:
    """Why a model did not load, in words that say what to do."""
    if "trust_remote_code" in str(error):
        return f"{name} comes with its own code, which Sayso never runs. Choose another model."
    cause: BaseException | None = error
    while cause and not isinstance(cause, HfHubHTTPError):
        cause = cause.__cause__
    if isinstance(cause, HfHubHTTPError) and cause.response.status_code in (401, 403, 404):
        return (
            f"The Hugging Face hub has no model {name} that is open to you. Check the spelling; "
            "a gated or private model needs HF_TOKEN."
        )
    if "connect" in str(error):
        return (
            f"{name} is not on this machine, and the Hugging Face hub cannot be reached. "
            "Connect to it, or download the model elsewhere and name its folder: hf:FOLDER."
        )
    first = str(error).strip().partition("\n")[0]
    return f"{name} did not load: {first}"


def split_revision(name: str) -> tuple[str, str]:
    """The folder or hub name, and the revision that is asked for."""
    if Path(name).is_dir() or name.startswith(("/", ".", "~")):
        if not (Path(name) / "config.json").is_file():
            raise InputError(f"{name} is not a model's folder: it has no config.json.")
        return name, "main"
    source, _, pinned = name.partition("@")
    try:
        validate_repo_id(source)
    except ValueError as error:
        raise InputError(f"{name} is neither a folder nor a Hugging Face name.") from error
    return source, pinned or "main"


def revision(name: str) -> str | None:
    """The hub commit on this machine; for a folder, a mark that changes when a file there does."""
    if not Path(name).is_dir():
        source, pinned = split_revision(name)
        config = try_to_load_from_cache(source, "config.json", revision=pinned)
        return Path(config).parent.name if isinstance(config, str) else None
    files = sorted(path for path in Path(name).iterdir() if path.is_file())
    listing = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:40]
