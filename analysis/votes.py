"""Who gave which label to which item, as arrays of small integers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.arrays import Ints, Values, encode


@dataclass(frozen=True)
class Votes:
    """One entry a vote in each array; the lists say what the numbers stand for."""

    items: Ints
    annotators: Ints
    labels: Ints
    item_names: Sequence[Any]
    annotator_names: list[Any]
    label_names: list[Any]

    @classmethod
    def of(cls, items: Values, annotators: Values, labels: Values) -> "Votes":
        """From three equal columns. A vote that was not given is simply not among them.

        Where an annotator voted twice on an item, the later vote is a correction and stands.
        """
        item_codes, item_names = encode(items)
        annotator_codes, annotator_names = encode(annotators)
        label_codes, label_names = encode(labels)
        pairs = item_codes * len(annotator_names) + annotator_codes
        last = len(pairs) - 1 - np.unique(pairs[::-1], return_index=True)[1]
        return cls(
            item_codes[last],
            annotator_codes[last],
            label_codes[last],
            item_names,
            annotator_names,
            label_names,
        )

    def __len__(self) -> int:
        return len(self.items)

    def tally(self) -> tuple[Ints, Ints, Ints]:
        """(item, label, votes for it) for each label that an item was given, sorted by item."""
        size = max(len(self.label_names), 1)
        keys, counts = np.unique(self.items * size + self.labels, return_counts=True)
        return keys // size, keys % size, counts
