"""What the NLI model makes of a reply to a question: its hidden states.

Its own three outputs say nothing of which words answer, so `heads` reads an upper layer instead.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from analysis.progress import Progress, silent
from models_app.distinct import wording
from models_app.distinct.linkage import Matrix
from models_app.embeddings import by_length
from models_app.nli import load_nli

DEPTH = 5 / 6
"""The share of the layers that is run. The last ones keep little but the model's own verdict."""

OF_WORDS = ("words", "telling")
OF_REPLY = ("yes", "no", "evasion", "agrees", "yes_or_no", "why")

T = TypeVar("T")
Pair = tuple[str, str]
"""A question, and a reply or a window of one."""


@dataclass(frozen=True)
class States:
    words: Matrix
    """A row for each of the reply's `wording.words`."""
    whole: Matrix


@dataclass(frozen=True)
class Reading:
    """What the heads make of the states."""

    words: Matrix
    """The chance that each word is part of the answer."""
    telling: Matrix
    """The chance that each word is in the sentence that answers."""
    whole: dict[str, float]
    """Log-odds: that the reply is an `evasion`, a bare `yes` or a `no`; that it `agrees` if it is
    one of those two; and that the question asks for a `yes_or_no`, or asks `why`."""


def read_states(
    pairs: Sequence[Pair], keep: Callable[[States], T], model: str, progress: Progress = silent
) -> list[T]:
    """`keep` of each pair's states, which are too large to hold for a long log."""
    if not pairs:
        return []
    nli, distinct = load_nli(model), list(dict.fromkeys(pairs))
    questions, replies = map(list, zip(*distinct, strict=True))
    stock = getattr(nli.model, "config", None)
    layers = round(DEPTH * (stock.num_hidden_layers if stock else len(nli.model.layers)))
    tokens = nli.tokenizer(
        replies, questions, truncation=True, max_length=nli.limit, return_offsets_mapping=True
    )
    offsets = tokens.pop("offset_mapping")
    kept: dict[Pair, T] = {}

    def work(batch: Sequence[int]) -> None:
        rows = {key: [values[index] for index in batch] for key, values in tokens.items()}
        inputs = nli.tokenizer.pad(rows, padding_side="right", return_tensors="pt")
        for at, states in zip(batch, nli.hidden(inputs, layers), strict=True):
            parts, places = np.array(tokens.sequence_ids(at)), np.array(offsets[at])
            words = np.array(wording.words(replies[at]))
            within = (places[:, 0] < words[:, 1:]) & (places[:, 1] > words[:, :1]) & (parts == 0)
            chosen = np.vstack([within, parts == 0, parts == 1, np.arange(len(parts)) == 0])
            means = chosen / np.maximum(chosen.sum(axis=1, keepdims=True), 1)
            pooled = means.astype(np.float32) @ states[: len(parts)]
            kept[distinct[at]] = keep(States(pooled[:-3], pooled[-3:].ravel()))

    by_length([len(ids) for ids in tokens["input_ids"]], work, progress, "Reading the answers")
    return [kept[pair] for pair in pairs]
