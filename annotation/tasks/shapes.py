"""Checks on the shape of settings and examples, which come from YAML, JSON and forms."""

from collections.abc import Mapping, Sequence
from typing import Any

from analysis.errors import InputError


def mapping_of(value: Any, what: str, keys: Sequence[str]) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be a mapping of {', '.join(keys)}.")
    for key in value:
        if key not in keys:
            known = f" It has {', '.join(keys)}." if keys else ""
            raise InputError(f"{what} has no setting {key!r:.60}.{known}")
    return value


def list_of(value: Any, what: str, least: int, most: int) -> Sequence[Any]:
    if not isinstance(value, list | tuple) or not least <= len(value) <= most:
        raise InputError(f"{what} must be a list of {least} to {most:,} entries.")
    return value


def text_of(value: Any, what: str, most: int = 20_000) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float) or "\0" in str(value):
        raise InputError(f"{what} must be a text, not {value!r:.60}.")
    if len(text := str(value).strip()) > most:
        raise InputError(f"{what} is longer than {most:,} characters.")
    return text
