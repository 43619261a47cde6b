"""The encoder that a user names: a sentence-transformers model, or `openai:MODEL` on a server."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.errors import InputError
from analysis.progress import Progress, silent
from models_app.bots.loading import is_served, split_name
from models_app.bots.served.embeddings import embed
from models_app.bots.served.endpoint import Endpoint
from models_app.embeddings import Encoder, Vectors, load_encoder, unit


@dataclass(frozen=True)
class ServedEncoder:
    name: str
    endpoint: Endpoint

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        return unit(embed(self.endpoint, split_name(self.name)[1], texts, progress))


def named_encoder(name: str, endpoint: Endpoint | None = None) -> Encoder | None:
    """None for no name, which leaves the choice to the method."""
    if is_served(name):
        return ServedEncoder(name, endpoint or Endpoint.from_command(None))
    if endpoint:
        raise InputError("Only a model named openai:MODEL takes a server's address.")
    return load_encoder(name.removeprefix("hf:")) if name else None
