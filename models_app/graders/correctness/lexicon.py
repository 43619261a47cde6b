"""What is known of words and names: how common they are, and which only look like each other."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

import simplemma

from models_app.graders.correctness.terms import Term, terms

NAMESAKES = Path(__file__).with_name("namesakes.txt")

Name = tuple[str, ...]


@lru_cache(maxsize=65_536)
def is_known(text: str) -> bool:
    """Whether an English dictionary has it, as a word or as a name."""
    return simplemma.is_known(text, "en")


@lru_cache(maxsize=65_536)
def is_ordinary(text: str) -> bool:
    """Whether it is an English word that needs no capital."""
    return is_known(text) and simplemma.lemmatize(text, "en").islower()


def is_name(term: Term) -> bool:
    """A capital alone does not show it: "Car" is as ordinary as "car", but Turkey is a name."""
    return term.capitalised and not simplemma.lemmatize(term.text.title(), "en").islower()


def rarity(text: str) -> float:
    """About the logarithm of a term's rank by frequency: low for "river", high for "Danube"."""
    if is_ordinary(text):
        return 3.0 if len(text) <= 6 else 3.5
    return 4.0 if is_known(text) else 4.6


@cache
def namesakes() -> list[list[str]]:
    lines = NAMESAKES.read_text(encoding="utf-8").splitlines()
    return [line.split(", ") for line in lines if not line.startswith("#")]


@cache
def _by_first_term() -> dict[str, list[tuple[Name, int]]]:
    index: dict[str, list[tuple[Name, int]]] = {}
    for group, names in enumerate(namesakes()):
        for name in names:
            spelt = tuple(term.text for term in terms(name))
            index.setdefault(spelt[0], []).append((spelt, group))
    return index


def names_a_namesake(answer: Sequence[Term], aliases: Sequence[Sequence[Term]]) -> bool:
    """Whether the answer names a namesake of the gold answer, and never the gold answer itself."""
    said = _listed_names(answer)
    gold = {name for alias in aliases for name in _listed_names(alias)} if said else set()
    return not said & gold and any(one[1] == other[1] for one, other in product(said, gold))


def _listed_names(text: Sequence[Term]) -> set[tuple[Name, int]]:
    """The longest names win, so "New Mexico" does not also name Mexico."""
    words, found, end = tuple(term.text for term in text), set(), 0
    for at, word in enumerate(words):
        here = [n for n in _by_first_term().get(word, ()) if words[at : at + len(n[0])] == n[0]]
        if here and at >= end:
            found.add(longest := max(here, key=lambda name: len(name[0])))
            end = at + len(longest[0])
    return found
