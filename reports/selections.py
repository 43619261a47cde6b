"""How a report stores a list of items: the gaps between their ids, compressed."""

import base64
import hashlib
import re
import zlib
from array import array
from itertools import accumulate

from django.db.models import QuerySet
from django.http import Http404

from reports.models import Report


def key_of(title: str, packed: str) -> str:
    """Depends on the items, so an address opens those of the figure that it stood on."""
    return hashlib.blake2b(f"{packed} {title}".encode(), digest_size=8).hexdigest()


def pack(gaps: bytes) -> str:
    return base64.b64encode(zlib.compress(gaps, 1)).decode()


def find(reports: QuerySet[Report], key: str) -> tuple[str, list[int]]:
    """The title and the item ids under this key, in the newest of the reports that has it."""
    if re.fullmatch("[0-9a-f]{16}", key):
        for stored in (
            reports.order_by("-computed_at").values_list("selections", flat=True).iterator(1)
        ):
            if key in stored:
                title, packed = stored[key]
                return title, list(
                    accumulate(array("q", zlib.decompress(base64.b64decode(packed))))
                )
    raise Http404("The report no longer has this figure.")
