"""The items behind each bar and cell, kept with the report so that they always match it."""

import numpy as np

from analysis.arrays import Ints
from reports import selections


class Links:
    def __init__(self, ids: Ints) -> None:
        self._ids = ids
        self.stored: dict[str, list[str]] = {}

    def to(self, rows: Ints, *title: str) -> str:
        """The address of a list of these rows, relative to the report's. None has no address."""
        if not len(rows):
            return ""
        gaps = np.diff(np.sort(self._ids[rows]), prepend=0).astype(np.int64)
        entry = [" · ".join(filter(None, title)), selections.pack(gaps.tobytes())]
        self.stored[key := selections.key_of(*entry)] = entry
        return f"answers/{key}/"
