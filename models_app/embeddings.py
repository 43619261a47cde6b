"""Texts as unit vectors, from any sentence-transformers model or anything else shaped like one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from analysis.errors import InputError
from analysis.progress import Progress, silent
from models_app.pretrained import (
    MAX_CHARACTERS,
    MULTILINGUAL_ENCODER,
    SMALL_MULTILINGUAL_ENCODER,
    loading,
    pinned,
)

Vectors = NDArray[np.float32]

DEFAULT_ENCODER = MULTILINGUAL_ENCODER
SMALL_ENCODER = SMALL_MULTILINGUAL_ENCODER


class Encoder(Protocol):
    @property
    def name(self) -> str: ...

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        """One row of length 1 for each text, in order, so that a dot product is a cosine."""
        ...


@dataclass(frozen=True, eq=False)
class SentenceEncoder:
    name: str
    model: Any

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        clipped = [text[:MAX_CHARACTERS] for text in texts]
        distinct = list(dict.fromkeys(clipped))
        vectors = np.zeros((len(distinct), self.model.get_embedding_dimension()), np.float32)

        def embed(batch: Sequence[int]) -> None:
            vectors[batch] = self.model.encode(
                [distinct[index] for index in batch], batch_size=len(batch), show_progress_bar=False
            )

        by_length(self._lengths(distinct), embed, progress, "Embedding")
        row = {text: index for index, text in enumerate(distinct)}
        return unit(vectors)[[row[text] for text in clipped]]

    def read_tokens(
        self, texts: Sequence[str], work: Callable[[Sequence[int], Any, Any], None]
    ) -> None:
        """Call `work` on each batch's positions in `texts`, every layer's states, and its mask."""
        import torch

        tokenizer, transformer = self.model.tokenizer, self.model.transformers_model
        if transformer is None:
            raise InputError(f"“{self.name}” is no transformer, so it has no states to read.")
        clipped = [text[:MAX_CHARACTERS] for text in texts]

        def read(batch: Sequence[int]) -> None:
            inputs = tokenizer(
                [clipped[index] for index in batch],
                truncation=True,
                max_length=self.model.max_seq_length,
                padding=True,
                return_tensors="pt",
            ).to(transformer.device)
            with torch.no_grad():
                layers = transformer(**inputs, output_hidden_states=True).hidden_states
                work(batch, layers, inputs["attention_mask"].bool())

        by_length(self._lengths(clipped), read, silent, "")

    def _lengths(self, texts: list[str]) -> list[int]:
        if not callable(self.model.tokenizer):  # Static embeddings: no padding to save.
            return [1] * len(texts)
        return [
            len(ids)
            for start in range(0, len(texts), 1024)
            for ids in self.model.tokenizer(
                texts[start : start + 1024], truncation=True, max_length=self.model.max_seq_length
            )["input_ids"]
        ]


def load_encoder(name: str = DEFAULT_ENCODER) -> SentenceEncoder:
    """Load a model from the Hugging Face hub or a folder, and keep it loaded."""
    return _load(name)  # A cache would tell a default from the same name given.


@lru_cache(maxsize=3)
def _load(name: str) -> SentenceEncoder:
    with loading(name, "a sentence-transformers model"):
        from sentence_transformers import SentenceTransformer

        from models_app.device import hardware
        from models_app.linear import speed_up

        source, revision = pinned(name)
        model = SentenceTransformer(
            source,
            revision=revision,
            device=str(hardware().device),
            trust_remote_code=False,
            model_kwargs={"dtype": hardware().dtype},  # Or it is held twice while it is converted.
        )
    return SentenceEncoder(name, speed_up(model.to(hardware().dtype)))


def by_length(
    lengths: Sequence[int], work: Callable[[Sequence[int]], None], progress: Progress, stage: str
) -> None:
    """Call `work` on batches of indexes of like length, so that little of a batch is padding."""
    from models_app.device import hardware, in_batches

    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    done = 0
    while done < len(order):
        batch = order[done : done + max(1, hardware().batch_tokens // max(1, lengths[order[done]]))]
        list(in_batches(batch, work, len(batch)))
        done += len(batch)
        progress(done, len(order), stage)


def unit(vectors: NDArray[Any]) -> Vectors:
    """Scale each row to length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)
