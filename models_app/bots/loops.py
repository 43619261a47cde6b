"""Which loop writes which rows: ours where it is shown to equal `generate`, else `generate`."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from itertools import groupby, takewhile
from typing import Any

import torch

from models_app.bots import library, packed
from models_app.bots.decoding import Decoding, Row, steady_length, tokens_held
from models_app.device import halving, hardware

Passes = Generator[list[Row], None, None]


def common_start(sequences: Sequence[list[int]]) -> list[int]:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False))
    return [column[0] for column in columns]


class Loops:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer
        self._opening: tuple[list[int], dict[int, packed.KeysValues]] = ([], {})
        self._batches_alike: bool | None = None

    def write(self, left: Callable[[], list[Row]], decoding: Decoding, shared: int) -> Passes:
        """The rows that each pass ends. When memory runs out, `left` makes the others anew."""
        size, running = hardware().batch_size, dict[int, Passes]()

        def step(size: int) -> list[Row] | None:
            if size not in running:
                running[size] = self._passes(left(), decoding, shared, size)
            with torch.inference_mode():
                return next(running[size], None)

        ended, size = halving(step, size)
        try:
            while ended is not None:
                yield ended
                ended, size = halving(step, size)
        finally:
            running[size].close()

    def _passes(self, rows: list[Row], decoding: Decoding, shared: int, size: int) -> Passes:
        usual = not library.unusual_settings(self.model)
        ours, others = list[Row](), list[Row]()
        for row in rows:
            fits = usual and packed.supports(self.model, len(row.prompt) + row.limit)
            (ours if fits else others).append(row)
        if ours:
            yield from self._packed(ours, decoding, shared, size)
        for batch in self._batches(others, size if usual else 0):
            with closing(library.decode(self.model, self.tokenizer, batch, decoding)) as passes:
                yield from passes

    def _packed(
        self, rows: list[Row], decoding: Decoding, shared: int, size: int
    ) -> Iterator[list[Row]]:
        opening = common_start([row.prompt[:-1][:shared] for row in rows])
        if opening and opening != self._opening[0]:
            self._opening = (opening, packed.read_opening(self.model, opening))
        tokens = max(1, hardware().batch_tokens * size // hardware().batch_size)
        memory, cells = self._opening[1] if opening else {}, tokens_held(self.model, size)
        return packed.decode(self.model, rows, decoding, memory, cells, tokens)

    def _batches(self, rows: list[Row], size: int) -> Iterator[list[Row]]:
        """Longest first. A batch has one limit, since all its rows go on until the last ends."""
        rows = sorted(rows, key=lambda row: (-len(row.prompt), row.index))
        start = 0
        while start < len(rows):
            first = rows[start]
            longest = len(first.prompt) + first.limit
            count = min(size, tokens_held(self.model, size) // longest, len(rows) - start)
            if count < 2 or longest > steady_length(self.model) or not self.may_batch():
                count = 1
            near = rows[start : start + count]
            yield (batch := list(next(groupby(near, lambda row: row.limit))[1]))
            start += len(batch)

    def may_batch(self) -> bool:
        """Whether padded batches change nothing. The model is tried once."""
        if self._batches_alike is None:
            text = "Who wrote the novel about a white whale, and in which year did it come out?"
            prompt = self.tokenizer(text).input_ids
            self._batches_alike = library.batches_alike(self.model, prompt)
        return self._batches_alike
