"""The items behind each bar and cell, kept with the report so that they always match it."""

import base64
import hashlib
import re
import zlib

import numpy as np
from django.db.models import QuerySet
from django.http import Http404

from analysis.arrays import Ints, Values
from reports.models import Report


class Links:
    """Stores each list of items as the gaps between their ids, compressed."""

    def __init__(self, ids: Ints) -> None:
        self._ids = ids
        self.stored: dict[str, list[str]] = {}

    def to(self, rows: Values, *titles: str) -> str:
        """The address of a list of these rows, relative to the report's. None has no address.

        It depends on the items, so it opens those of the figure that it stood on and no others.
        """
        if not len(rows):
            return ""
        gaps = np.diff(np.sort(self._ids[rows]), prepend=0).astype(np.int64)
        title = " · ".join(filter(None, titles))
        packed = base64.b64encode(zlib.compress(gaps.tobytes(), 1)).decode()
        key = hashlib.blake2b(f"{packed} {title}".encode(), digest_size=8).hexdigest()
        self.stored[key] = [title, packed]
        return f"answers/{key}/"


def find(reports: QuerySet[Report], key: str) -> tuple[str, list[int]]:
    """The title and the item ids under this key, in the newest of the reports that has it."""
    if re.fullmatch("[0-9a-f]{16}", key):
        for stored in (
            reports.order_by("-computed_at").values_list("selections", flat=True).iterator(1)
        ):
            if key in stored:
                title, packed = stored[key]
                gaps = np.frombuffer(zlib.decompress(base64.b64decode(packed)), np.int64)
                return title, gaps.cumsum().tolist()
    raise Http404("The report no longer has this figure.")
