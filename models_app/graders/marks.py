"""The sentences of a graded answer that its sources do not back."""

from collections.abc import Mapping
from typing import Any


def unsupported(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """From a grade's columns. A sentence that claims nothing is not among them."""
    claims = (one for one in columns.get("sentences") or () if one["p_supported"] is not None)
    return [one for one in claims if one["p_supported"] < 0.5]
