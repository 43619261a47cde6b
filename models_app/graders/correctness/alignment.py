"""Which of an answer's terms stands for each term of the gold aliases, and how closely."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from models_app.graders.correctness.aliases import Alias
from models_app.graders.correctness.lexicon import is_known
from models_app.graders.correctness.terms import STOP, Term

# The credit for a word that is not the gold term itself.
LOOKALIKE, OPENING, _SAME_STEM = 0.6, 0.7, 0.9
_NEAR = 0.78
_ENDING = re.compile(
    r"(?:e|y|a|ed|ing|er|[ai]?n|ian|i|ish|ese|ic|i?c?al|ism|ist|ion|ation|ure|ly)?"
)
_SAME_SOUND = str.maketrans("cqzwj", "kksvi")
# How sure an answer sounds is the other grader's matter.
_HEDGES = frozenset(
    {"think", "believe", "guess", "maybe", "perhaps", "probably", "possibly", "might", "could"}
    | {"sure", "certain", "am", "not", "pretty", "fairly", "definitely", "would", "say"}
)


@dataclass(frozen=True)
class Alignment:
    """An answer's terms, and how closely it holds each term of the gold aliases."""

    terms: list[Term]
    asked: frozenset[str]
    new: frozenset[str]
    closest: dict[str, tuple[float, int]]
    """For a gold term: its likeness to the answer's nearest term, and where that one stands."""

    def likeness(self, term: Term) -> float:
        return self.closest[term.text][0]

    def has(self, term: Term) -> bool:
        """Whether the answer holds that very word, in some form."""
        return self.likeness(term) >= _SAME_STEM

    def wanted(self, alias: Alias) -> list[Term]:
        """The terms that an answer has to supply: those the question has not given away."""
        meant = [term for term in alias if term.text not in STOP]
        if not meant and (len(alias) > 1 or len(self.new) <= 1):  # "The Who", or "It" alone.
            meant = list(alias)
        return [term for term in meant if term.text not in self.asked]

    def recall(self, wanted: list[Term]) -> float:
        numbers = [term for term in wanted if term.is_number]
        if numbers and len(wanted) == len(numbers) + 1 and wanted[0].is_number:
            wanted = numbers  # In "92 percent" the unit earns nothing.
        return mean(self.likeness(term) for term in wanted)


def align(answer: list[Term], question: list[Term], aliases: list[Alias]) -> Alignment:
    asked = frozenset(term.text for term in question)
    place = {term.text: at for at, term in reversed(list(enumerate(answer)))}
    gold = {term.text for alias in aliases for term in alias}
    new = frozenset(place.keys() - asked - STOP - (_HEDGES - gold))
    spelt = sorted(text for text in new if not text[0].isdecimal())
    closest = {}
    for text in gold:
        closest[text] = (1.0, place[text]) if text in place else (0.0, 0)
        if text not in place and len(text) > 3 and not text[0].isdecimal():
            near = process.extractOne(text, spelt, scorer=fuzz.ratio, score_cutoff=55)
            if near and (likeness := _likeness(text, near[0], near[1] / 100)):
                closest[text] = (likeness, place[near[0]])
        elif text not in place and text.endswith("0s"):  # 1922 lies in the 1920s.
            for year in sorted(t for t in new if in_decade(t, text)):
                closest[text] = (_SAME_STEM, place[year])
    for alias in aliases:  # "Bee keeper" and "beekeeper".
        for one, other in pairwise(term.text for term in alias):
            if one + other in new and (one + other).isalpha():
                closest[one] = closest[other] = (1.0, place[one + other])
    for at, (one, other) in enumerate(pairwise(term.text for term in answer)):
        if (one + other).isalpha() and closest.get(one + other, (1, 0))[0] < 1:
            closest[one + other] = (1.0, at)
    return Alignment(answer, asked, new, closest)


def _likeness(gold: str, word: str, ratio: float) -> float:
    """Credit for another spelling or ending, and less for what may be another word altogether."""
    stem, shorter = Prefix.similarity(gold, word), min(len(gold), len(word))
    both_known = is_known(gold) and is_known(word)
    if ratio >= _NEAR and _sound(gold, both_known) == _sound(word, both_known):
        return ratio
    stems = range(max(stem - 2, 4), stem + 1)
    if any(_ENDING.fullmatch(gold, at) and _ENDING.fullmatch(word, at) for at in stems):
        return _SAME_STEM
    if stem >= max(4, shorter - 1 if ratio >= _NEAR else shorter - 2):
        return LOOKALIKE if both_known and ratio >= _NEAR else OPENING
    return LOOKALIKE if ratio >= _NEAR else 0.0


def _sound(word: str, syllables: bool) -> str:
    """The consonants, which Mathew and Matthew share and Austria and Australia do not.

    A slip may drop a vowel, but two real words must agree in syllables too: Niger, Nigeria.
    """
    spoken = re.sub("h|e$", "", word.replace("ph", "f").translate(_SAME_SOUND))
    consonants = re.sub("[aeiouy]", "a" if syllables else "", spoken)
    return re.sub(r"(.)\1+", r"\1", consonants)


def in_decade(year: str, decade: str) -> bool:
    return bool(re.fullmatch(r"(1\d|20)\d\ds?", year)) and year[:3] == decade[:3]


def mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed) if listed else 0.0
