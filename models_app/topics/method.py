"""How to classify."""

from dataclasses import dataclass

from analysis.errors import InputError
from models_app.pretrained import MULTILINGUAL_ENCODER

DEFAULT_MODELS = {"default": MULTILINGUAL_ENCODER, "paper": "facebook/bart-large-mnli"}
ENGLISH_ENCODER = "sentence-transformers/all-mpnet-base-v2"
"""It reads English turns for the default."""


@dataclass(frozen=True)
class Method:
    name: str = "default"
    model: str = ""
    """An encoder for the default method, an NLI model for the paper's. Empty takes the usual."""
    threshold: float | None = None
    """A best topic that scores less becomes `other`."""

    def __post_init__(self) -> None:
        if self.name not in DEFAULT_MODELS:
            raise InputError(f"The method must be default or paper, not {self.name!r}.")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"The threshold must be from 0 to 1, not {self.threshold}.")

    @property
    def model_name(self) -> str:
        return self.model.strip() or DEFAULT_MODELS[self.name]

    @property
    def title(self) -> str:
        method = "Paper’s method" if self.name == "paper" else "Nearest phrases"
        threshold = "" if self.threshold is None else f", threshold {self.threshold:g}"
        return f"{method}, {self.model_name.rstrip('/').rpartition('/')[2]}{threshold}"


DEFAULT_METHOD = Method()
