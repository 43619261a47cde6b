"""The sentences of a graded answer that its sources do, and do not, back."""

from collections.abc import Mapping
from typing import Any

Sentence = dict[str, Any]


def unsupported(columns: Mapping[str, Any]) -> list[Sentence]:
    """From a grade's columns. A sentence that claims nothing is not among them."""
    return [one for one in _claims(columns) if one["p_supported"] < 0.5]


def spans_of(columns: Mapping[str, Any], *, backed_too: bool = False) -> list[dict[str, Any]]:
    """To mark in the answer: see `annotation.reading`."""
    return list(map(_span, _claims(columns) if backed_too else unsupported(columns)))


def _claims(columns: Mapping[str, Any]) -> list[Sentence]:
    """Another tool's predictions may have a column of this name that holds anything."""
    given = columns.get("sentences")
    return [one for one in given if _is_claim(one)] if isinstance(given, list) else []


def _is_claim(one: Any) -> bool:
    kinds = {"p_supported": int | float, "start": int, "end": int}
    return isinstance(one, dict) and all(isinstance(one.get(k), kind) for k, kind in kinds.items())


def _span(sentence: Sentence) -> dict[str, Any]:
    chance, source = sentence["p_supported"], sentence.get("source")
    note = f"The model gives it a chance of {chance:.0%} of being backed."
    span = {"start": sentence["start"], "end": sentence["end"]}
    if isinstance(source, int):
        span["source"] = source
        note += f" Source {source + 1}: “{str(sentence.get('passage') or '')[:300]}”"
    return span | {"kind": "supported" if chance >= 0.5 else "unsupported", "note": note}
