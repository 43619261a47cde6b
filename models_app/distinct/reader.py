"""Finds the few words of a reply that answer the question, with an extractive SQuAD 2.0 model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from analysis.progress import Progress, silent
from models_app.embeddings import by_length
from models_app.pretrained import loading

READER = "deepset/tinyroberta-squad2"
MAX_TOKENS = 192
MAX_SPAN_TOKENS = 14


@dataclass(frozen=True)
class Span:
    text: str
    margin: float
    """The span's logit less that of "there is no answer"."""


@dataclass(frozen=True, eq=False)
class Reader:
    model: Any
    tokenizer: Any

    def read(self, pairs: Sequence[tuple[str, str]], progress: Progress = silent) -> list[Span]:
        """The best span of each reply, given pairs of a question and a reply."""
        distinct = list(dict.fromkeys(pairs))
        spans: dict[tuple[str, str], Span] = {}

        def work(batch: Sequence[int]) -> None:
            chosen = [distinct[index] for index in batch]
            spans.update(zip(chosen, self._read_batch(chosen), strict=True))

        lengths = [len(ids) for ids in self._tokenise(distinct)["input_ids"]]
        for done in by_length(lengths, work):
            progress(done, len(distinct), "Reading the answers")
        return [spans[pair] for pair in pairs]

    def _tokenise(self, pairs: Sequence[tuple[str, str]], **options: Any) -> Any:
        questions, replies = map(list, zip(*pairs, strict=True))
        return self.tokenizer(questions, replies, truncation=True, max_length=MAX_TOKENS, **options)

    def _read_batch(self, pairs: Sequence[tuple[str, str]]) -> list[Span]:
        import torch

        inputs = self._tokenise(
            pairs, padding=True, return_offsets_mapping=True, return_tensors="pt"
        )
        offsets = inputs.pop("offset_mapping").tolist()
        with torch.inference_mode():
            output = self.model(**inputs.to(self.model.device))
        starts, ends = output.start_logits.cpu().numpy(), output.end_logits.cpu().numpy()
        size = starts.shape[1]
        short = np.tril(np.triu(np.ones((size, size), bool)), MAX_SPAN_TOKENS - 1)
        spans = []
        for row, (_, reply) in enumerate(pairs):
            # A span starts and ends in a word of the reply, never on a lone full stop.
            usable = np.array(
                [
                    part == 1 and any(map(str.isalnum, reply[begin:end]))
                    for part, (begin, end) in zip(
                        inputs.sequence_ids(row), offsets[row], strict=True
                    )
                ]
            )
            scores = starts[row][:, None] + ends[row]
            allowed = np.where(short & usable[:, None] & usable, scores, -1e4)
            first, last = divmod(int(allowed.argmax()), size)
            text = _whole_words(reply, offsets[row][first][0], offsets[row][last][1])
            margin = float(scores[first, last] - scores[0, 0])
            spans.append(Span(text if usable.any() else reply, margin))
        return spans


def _whole_words(text: str, begin: int, end: int) -> str:
    while begin > 0 and text[begin - 1].isalnum():
        begin -= 1
    while end < len(text) and (text[end].isalnum() or text[end] in "+#"):
        end += 1
    return text[begin:end].strip()


@lru_cache(maxsize=1)
def load_reader(name: str = READER) -> Reader:
    with loading(name, "a question-answering model"):
        import torch
        from transformers import AutoModelForQuestionAnswering, AutoTokenizer

        from models_app.device import hardware

        tokenizer = AutoTokenizer.from_pretrained(
            name, trust_remote_code=False, split_special_tokens=True
        )
        model = AutoModelForQuestionAnswering.from_pretrained(
            name, trust_remote_code=False, dtype=torch.float32
        )
    return Reader(model.to(hardware().device).eval(), tokenizer)
