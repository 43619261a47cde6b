"""Loading a language model from the Hugging Face hub or a folder, and never its code."""

import hashlib
from pathlib import Path
from typing import Any

from huggingface_hub import try_to_load_from_cache
from huggingface_hub.utils import validate_repo_id
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from analysis.errors import InputError
from models_app.device import halving, hardware
from models_app.pretrained import loading


def load_model(name: str) -> tuple[Any, Any]:
    """The model, on the chosen device, and its tokenizer. `NAME@REVISION` pins a hub model."""
    source, pinned = split_revision(name)
    options = {"revision": pinned, "trust_remote_code": False}
    with loading(name, "a language model"):
        config = AutoConfig.from_pretrained(source, **options)
        kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        # BERT and its kin would load as causal models too, and answer noise.
        built_as = config.architectures or ["ForCausalLM"]
        if not any(part in built_as[0] for part in ("CausalLM", "LMHead", "ConditionalGeneration")):
            raise InputError(f"{name} is a {built_as[0]}, which does not write text.")
        tokenizer = AutoTokenizer.from_pretrained(source, **options)
        model = kind.from_pretrained(source, dtype=hardware().dtype, **options)
    model, _ = halving(lambda _: model.to(hardware().device), 1)
    return model.eval().requires_grad_(False), tokenizer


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
