"""What two small pretrained models make of a reply to a question: their hidden states.

One was trained to find answers in a text, the other to see what a text implies. Their own outputs
suit encyclopaedias better than chat, so `heads` reads their middle layers instead.
"""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np

from analysis.progress import Progress, silent
from models_app.distinct import wording
from models_app.distinct.linkage import Matrix
from models_app.embeddings import by_length
from models_app.nli import load_nli
from models_app.pretrained import loading

READER, READER_LAYERS = "deepset/tinyroberta-squad2", 4
NLI, NLI_LAYERS = "cross-encoder/nli-deberta-v3-xsmall", 9
MAX_TOKENS = 192

T = TypeVar("T")
Pair = tuple[str, str]
"""A question and its reply."""


@dataclass(frozen=True)
class States:
    words: Matrix
    """A row for each of the reply's `wording.words`. Zeros for a word past the models' window."""
    whole: Matrix


@dataclass(frozen=True)
class _Read:
    words: Matrix
    first: Matrix
    question: Matrix


@dataclass(frozen=True, eq=False)
class _Model:
    model: Any
    tokenizer: Any
    reply_at: int
    """Which of its two texts is the reply."""

    def tokenise(self, pairs: Sequence[Pair], **options: Any) -> Any:
        questions, replies = map(list, zip(*pairs, strict=True))
        texts = (questions, replies) if self.reply_at else (replies, questions)
        return self.tokenizer(*texts, truncation=True, max_length=MAX_TOKENS, **options)

    def read(self, pairs: Sequence[Pair]) -> list[_Read]:
        import torch

        inputs = self.tokenise(
            pairs, padding=True, return_offsets_mapping=True, return_tensors="pt"
        )
        offsets = inputs.pop("offset_mapping").numpy()
        with torch.inference_mode():
            states = self.model(**inputs.to(self.model.device)).last_hidden_state.cpu().numpy()
        read = []
        for row, (_, reply) in enumerate(pairs):
            parts = np.array(inputs.sequence_ids(row))
            words, tokens = np.array(wording.words(reply)), offsets[row]
            within = (tokens[:, 0] < words[:, 1:]) & (tokens[:, 1] > words[:, :1])
            chosen = np.vstack([within & (parts == self.reply_at), parts == 1 - self.reply_at])
            means = chosen / np.maximum(chosen.sum(axis=1, keepdims=True), 1)
            pooled = means.astype(np.float32) @ states[row]
            read.append(_Read(pooled[:-1], states[row, 0], pooled[-1]))
        return read


def read_states(
    pairs: Sequence[Pair], keep: Callable[[States], T], progress: Progress = silent
) -> list[T]:
    """`keep` of each pair's states, which are too large to hold for a long log."""
    reader, nli = _models()
    distinct = list(dict.fromkeys(pairs))
    kept: dict[Pair, T] = {}

    def work(batch: Sequence[int]) -> None:
        chosen = [distinct[index] for index in batch]
        for pair, one, other in zip(chosen, reader.read(chosen), nli.read(chosen), strict=True):
            words = np.hstack([one.words, other.words])
            mean = words.sum(axis=0) / max(words.any(axis=1).sum(), 1)
            kept[pair] = keep(States(words, np.concatenate([mean, other.first, other.question])))

    lengths = [len(ids) for ids in reader.tokenise(distinct)["input_ids"]]
    by_length(lengths, work, progress, "Reading the answers")
    return [kept[pair] for pair in pairs]


@cache
def _models() -> tuple[_Model, _Model]:
    with loading(READER, "a question-answering model"):
        from transformers import AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(
            READER, trust_remote_code=False, split_special_tokens=True
        )
    # `claims` needs the whole NLI model, whose tokenizer takes a second to load.
    shared = copy(load_nli(NLI).tokenizer)
    shared.truncation_side = "right"
    return (
        _Model(_lower_layers(READER, READER_LAYERS), tokenizer, reply_at=1),
        _Model(_lower_layers(NLI, NLI_LAYERS), shared, reply_at=0),
    )


def _lower_layers(name: str, layers: int) -> Any:
    with loading(name, "a text encoder"):
        import torch
        from transformers import AutoModel

        from models_app.device import hardware

        model = AutoModel.from_pretrained(
            name, trust_remote_code=False, dtype=torch.float32, num_hidden_layers=layers
        )
    return model.to(hardware().device).eval()
