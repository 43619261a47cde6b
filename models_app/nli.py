"""Whether one text follows from, or contradicts, another: any Hugging Face NLI classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from analysis.errors import InputError
from analysis.progress import Progress, silent
from models_app.embeddings import by_length
from models_app.pretrained import MAX_CHARACTERS, MULTILINGUAL_NLI, loading, pinned

ENTAILMENT, NEUTRAL, CONTRADICTION = 0, 1, 2
"""The columns of every result, whatever order the model itself uses."""

DEFAULT_NLI = MULTILINGUAL_NLI
MAX_TOKENS = 512

Pair = tuple[str, str]
"""A premise and a hypothesis."""


@dataclass(frozen=True, eq=False)
class Nli:
    name: str
    model: Any
    tokenizer: Any
    columns: dict[int, int]
    """Our column for each of the model's."""

    def logits(self, pairs: Sequence[Pair], progress: Progress = silent) -> NDArray[np.float32]:
        """A row for each pair. Too long a text loses its beginning, since a dialogue ends on
        what matters. A two-class model's "not entailment" fills CONTRADICTION."""
        import torch

        clipped = [(first[-MAX_CHARACTERS:], second[-MAX_CHARACTERS:]) for first, second in pairs]
        distinct = list(dict.fromkeys(clipped))
        result = np.full((len(distinct), 3), -np.inf, np.float32)
        if not distinct:
            return result
        limit = min(MAX_TOKENS, self.tokenizer.model_max_length)
        premises, hypotheses = map(list, zip(*distinct, strict=True))
        tokens = self.tokenizer(premises, hypotheses, truncation=True, max_length=limit)

        def score(batch: Sequence[int]) -> None:
            rows = {key: [values[index] for index in batch] for key, values in tokens.items()}
            inputs = self.tokenizer.pad(rows, return_tensors="pt").to(self.model.device)
            with torch.inference_mode():
                logits = self.model(**inputs).logits.float().cpu().numpy()
            for theirs, ours in self.columns.items():
                result[batch, ours] = logits[:, theirs]

        by_length([len(ids) for ids in tokens["input_ids"]], score, progress, "Comparing texts")
        row = {pair: index for index, pair in enumerate(distinct)}
        return result[[row[pair] for pair in clipped]]

    def probabilities(
        self, pairs: Sequence[Pair], progress: Progress = silent
    ) -> NDArray[np.float32]:
        logits = self.logits(pairs, progress)
        return np.asarray(softmax(logits, axis=1), np.float32) if len(logits) else logits


def load_nli(name: str = DEFAULT_NLI) -> Nli:
    """Load a folder, or a hub model as `NAME` or `NAME@REVISION`, and keep it loaded."""
    return _load(*pinned(name))


@lru_cache(maxsize=2)
def _load(name: str, revision: str) -> Nli:
    options = {"revision": revision, "trust_remote_code": False}
    with loading(name, "an NLI model"):
        from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

        from models_app.device import hardware

        config = AutoConfig.from_pretrained(name, **options)
        columns = _columns(name, config.id2label)
        # split_special_tokens keeps a "</s>" in a user's text from acting as a separator.
        tokenizer = AutoTokenizer.from_pretrained(
            name, **options, truncation_side="left", split_special_tokens=True
        )
        model = AutoModelForSequenceClassification.from_pretrained(
            name, **options, dtype=hardware().dtype
        )
    return Nli(name, model.to(hardware().device).eval(), tokenizer, columns)


def _columns(name: str, labels: dict[int, str]) -> dict[int, int]:
    starts = {
        "entail": ENTAILMENT,
        "neutral": NEUTRAL,
        "contra": CONTRADICTION,
        "not": CONTRADICTION,
    }
    columns = {
        int(index): column
        for index, label in labels.items()
        for start, column in starts.items()
        if label.lower().startswith(start)
    }
    if not {ENTAILMENT, CONTRADICTION} <= set(columns.values()):
        raise InputError(
            f"“{name}” is not an NLI model: its labels are {', '.join(list(labels.values())[:5])}, "
            "and one must be “entailment”. Try facebook/bart-large-mnli."
        )
    return columns
