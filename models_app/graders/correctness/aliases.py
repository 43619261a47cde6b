"""The answers that a gold text holds."""

import re
from functools import lru_cache

from models_app.graders.correctness.terms import Term, terms

_BRACKETS = re.compile(r"\(([^()]*)\)")
_ALTERNATIVE = re.compile(r"\s(?:or|aka)\s|\baccept\b|[;/]", re.IGNORECASE)
_CLAUSE = re.compile(r"[,:.]\s|\s[-–]\s|\s(?:by|in|from|at|who|which)\s")

Alias = tuple[Term, ...]


@lru_cache(maxsize=4096)
def readings(gold: str) -> tuple[Alias, ...]:
    """The answers in one gold text, which quiz writers often give as "X (or Y)"."""
    texts = [gold, _BRACKETS.sub(" ", gold), *_ALTERNATIVE.split(_BRACKETS.sub(" ", gold))]
    for note in _BRACKETS.findall(gold):
        texts += _ALTERNATIVE.split(f" {note}")[1:]
    return tuple(alias for text in dict.fromkeys(texts) if (alias := _alias(text)))


def opening(gold: str) -> Alias:
    """The opening of a gold text that goes on to explain, as in "Cairo, in Egypt"."""
    return _alias(_CLAUSE.split(gold)[0])


@lru_cache(maxsize=4096)
def _alias(text: str) -> Alias:
    return tuple(terms(text))
