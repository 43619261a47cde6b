"""Vectors from /embeddings."""

from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from analysis.errors import InputError
from analysis.progress import Progress, silent
from models_app.bots.served.calling import Caller
from models_app.bots.served.connection import Connection
from models_app.bots.served.endpoint import Endpoint

# A token is at least a byte, so these keep within OpenAI's 8,192 a text and 300,000 a call.
_TEXT_BYTES, _CALL_BYTES, _CALL_TEXTS = 8_000, 250_000, 256


def embed(
    endpoint: Endpoint, model: str, texts: Sequence[str], progress: Progress = silent
) -> NDArray[np.float32]:
    """A row for each text, as the server scales it. Long texts are cut; a blank one gets zeros."""
    cut = [text.strip().encode()[:_TEXT_BYTES].decode(errors="ignore") for text in texts]
    distinct = list(dict.fromkeys(filter(None, cut)))
    if endpoint.call:
        raise InputError(f"{endpoint.base_url} is a bot’s endpoint, and gives no embeddings.")
    connection, caller = Connection(endpoint), Caller(endpoint.concurrency)

    def ask(batch: list[str]) -> dict[str, NDArray[np.float32]]:
        body = {"model": model, "input": batch, "encoding_format": "float"}
        reply, _ = caller.call(lambda: connection.post("/embeddings", body))
        try:
            rows = sorted(reply["data"], key=lambda row: row.get("index", 0))
            matrix = np.array([row["embedding"] for row in rows], np.float32)
        except (TypeError, LookupError, AttributeError, ValueError):
            matrix = np.empty(0, np.float32)
        if matrix.ndim != 2 or len(matrix) != len(batch):
            raise InputError(
                f"{endpoint.base_url} did not give one vector for each text. "
                f"{model} must be an embedding model, served with pooling."
            )
        return dict(zip(batch, matrix, strict=True))

    vectors: dict[str, NDArray[np.float32]] = {}
    with closing(caller.each(ask, list(_batches(distinct)))) as arrivals:
        for arrived in arrivals:
            for _, found in arrived:
                vectors |= found
            progress(len(vectors), len(distinct), "Embedding")
    blank = np.zeros_like(next(iter(vectors.values()), np.zeros(1, np.float32)))
    return np.array([vectors.get(text, blank) for text in cut]).reshape(len(cut), len(blank))


def _batches(texts: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if len(batch) == _CALL_TEXTS or size + len(text.encode()) > _CALL_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text.encode())
    if batch:
        yield batch
