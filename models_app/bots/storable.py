"""What a bot has said, in a form that every database takes."""

import math
from typing import Any, TypeVar, cast

T = TypeVar("T")


def storable(value: T) -> T:
    """A text, or JSON. PostgreSQL takes no NUL or NaN, and no database half of a surrogate pair."""
    stored: Any = value
    if isinstance(value, str):
        stored = value.replace("\0", "").encode(errors="replace").decode()
    elif isinstance(value, dict):
        stored = {storable(name): storable(inner) for name, inner in value.items()}
    elif isinstance(value, list):
        stored = list(map(storable, value))
    elif isinstance(value, float) and not math.isfinite(value):
        stored = None
    return cast(T, stored)
