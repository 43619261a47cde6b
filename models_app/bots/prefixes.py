"""A model's logits for many sequences that begin alike, with no token read twice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch.nn.functional import pad

from models_app.bots import packed
from models_app.device import halving, hardware

LONGEST_SPAN = 512
"""Attention holds a score for each new token and each earlier one, so long texts go in parts."""


class PrefixTree:
    """Keeps the keys and values of each token read, in a cell of `packed`'s pool."""

    def __init__(
        self, model: Any, opening: dict[int, packed.KeysValues], report: Callable[[], None]
    ) -> None:
        self.model, self.memory, self.report = model, packed.Memory(0, opening), report
        self._cells: dict[tuple[int, int], int] = {}  # By the cell before and the token.
        self._size = hardware().batch_tokens

    def logits(self, sequences: Sequence[list[int]]) -> torch.Tensor:
        """[sequence, token], for the token after each. The sequences follow the opening."""
        logits, self._size = halving(lambda size: self._read(sequences, size), self._size)
        return logits

    def as_opening(self) -> dict[int, packed.KeysValues]:
        """What has been read, if that is one sequence."""
        used, pool = len(self._cells), self.memory.pool
        return {layer: (keys[:, :used], values[:, :used]) for layer, (keys, values) in pool.items()}

    def _read(self, sequences: Sequence[list[int]], size: int) -> torch.Tensor:
        known = dict(self._cells)  # A failed attempt must not leave cells that were never written.
        parts: list[tuple[list[int], list[int]]] = []
        lasts = []
        for sequence in sequences:
            cells, fresh = [-1], len(known)
            for token in sequence:
                cells.append(known.setdefault((cells[-1], token), len(known)))
            # The last token is read even if it is known, since logits are not kept.
            start = min(sum(cell < fresh for cell in cells[1:]), len(sequence) - 1)
            for at in range(start, len(sequence), step := min(size, LONGEST_SPAN)):
                parts.append((cells[1 : 1 + at + step], sequence[at : at + step]))
            lasts.append(len(parts) - 1)
        self._grow(len(known))
        rows: list[torch.Tensor] = []
        while len(rows) < len(parts):
            tokens: list[int] = []
            spans = []
            for cells, new in parts[len(rows) :]:
                if len(tokens) + len(new) > size:
                    break
                spans.append(packed.Span(cells, list(range(len(tokens), len(tokens) + len(new)))))
                tokens += new
            rows += packed.forward(self.model, tokens, spans, self.memory, False).logits[0]
            self.report()
        self._cells = known
        return torch.stack([rows[last] for last in lasts])

    def _grow(self, cells: int) -> None:
        if cells > self.memory.size:
            size, pool = cells + cells // 2, self.memory.pool
            for layer, (keys, values) in pool.items():
                more = (0, 0, 0, size - keys.shape[1])
                pool[layer] = (pad(keys, more), pad(values, more))
            self.memory = replace(self.memory, size=size)
