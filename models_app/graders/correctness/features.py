"""Measures of how far an answer says what a gold alias says."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz

from models_app.graders.answered import Answered
from models_app.graders.correctness.aliases import Alias, opening, readings
from models_app.graders.correctness.alignment import (
    LOOKALIKE,
    OPENING,
    Alignment,
    align,
    in_decade,
    mean,
)
from models_app.graders.correctness.lexicon import names_a_namesake, rarity
from models_app.graders.correctness.terms import MONTHS, STOP, Term, terms
from models_app.graders.match import is_match

# Each feature, and the only way in which it may move the probability (0: either way). The
# constraints keep the trees from learning one data set's accidents.
FEATURES = {
    "match": 1,
    "phrase": 1,
    "recall": 1,
    "exact_recall": 1,
    "found": 1,
    "missing": -1,
    "first_found": 1,
    "last_found": 1,
    "name_recall": 1,
    "precision": 1,
    "precision_in_any_alias": 1,
    "alias_share": 1,
    "spelling": 1,
    "part_recall": 1,
    "number_recall": 1,
    "number_clash": -1,
    "number_nearness": 1,
    "name_clash": -1,
    "namesake": -1,
    "replaced": -1,
    "found_rarity": 1,
    "missing_rarity": -1,
    "part_of_many": -1,
    "lookalike": -1,
    "only_an_opening": -1,
    "part_of_a_list": -1,
    "initials": 1,
    "denied": -1,
    "one_of_two": -1,
    "position": -1,
    "chose_offered": 1,
    "alias_terms": 0,
    "alias_capitalised": 0,
    "new_terms": 0,
    "asks_who": 0,
}
_ACRONYM = re.compile(r"\b[A-Z]{3,6}\b")
_LONG_NAME = re.compile(r"\b(?!The )[A-Z][a-z]+(?: (?:(?:of|and|for|the) ){0,2}[A-Z][a-z]+){2,5}")
_ASKS_WHO = re.compile(r"\bwho(?:m|se)?\b", re.IGNORECASE)
_SHORT_ANSWER = 5
_BEFORE_A_NAME = frozenset({"a", "an", "the", "in", "maybe", "perhaps", "possibly"})


@dataclass(frozen=True)
class Measured:
    values: dict[str, float]
    """Of FEATURES, in that order."""
    aligned: Alignment
    alias: Alias
    """The one that the answer comes nearest to."""
    wanted: list[Term]

    @property
    def found(self) -> list[Term]:
        return [term for term in self.wanted if self.aligned.likeness(term)]


def features(answered: Answered) -> list[float]:
    return list(measure(answered).values.values())


def measure(answered: Answered) -> Measured:
    answer = answered.spoken
    aliases = list(dict.fromkeys(a for gold in answered.gold_answers for a in readings(gold)))
    question = terms(answered.question)
    aligned = align(terms(answer), question, aliases)
    usable = [(alias, wanted) for alias in aliases if (wanted := aligned.wanted(alias))]
    alias, wanted = max(
        usable, key=lambda pair: (aligned.recall(pair[1]), len(pair[1])), default=((), [])
    )
    in_any = {aligned.terms[at].text for likeness, at in aligned.closest.values() if likeness}
    phrase, squashed = _spaced(aligned.terms), _squashed(aligned.terms, aligned.asked)
    parts = (aligned.wanted(opening(gold)) for gold in answered.gold_answers)
    partial = not wanted or min(map(aligned.likeness, wanted)) <= OPENING
    replaced = partial and len(aligned.new) <= _SHORT_ANSWER and bool(aligned.new - in_any)
    beside_the_core = replaced or (partial and not _has_core(wanted, aliases, aligned))
    values = {
        "match": is_match(answered.question, filter(_is_wordy, answered.gold_answers), answer),
        "initials": _initials(answered.gold_answers, answer, answered.question),
        "phrase": any(_spaced(a) in phrase for a, _ in usable if _spaced(a).strip()),
        "precision_in_any_alias": mean(text in in_any for text in aligned.new),
        "alias_share": mean(aligned.recall(w) for _, w in usable),
        "spelling": max((_spelling(w, squashed) for _, w in usable), default=0),
        "part_recall": max(
            (aligned.recall([t for t in part if t.text in aligned.closest]) for part in parts),
            default=0,
        ),
        "chose_offered": _chose_offered(question, aliases, aligned),
        "new_terms": len(aligned.new),
        "asks_who": bool(_ASKS_WHO.search(answered.question)),
        "namesake": names_a_namesake(aligned.terms, aliases),
        # A short answer that lacks part of the alias and offers something else in its place.
        "replaced": replaced,
        # A long list of aliases holds the short forms that count, so a mere part of one does not.
        "part_of_many": len(aliases) if beside_the_core else 0,
        **_overlap(alias, wanted, aligned),
        **_numbers(wanted, aligned),
    }
    return Measured({name: float(values[name]) for name in FEATURES}, aligned, alias, wanted)


def _has_core(wanted: list[Term], aliases: list[Alias], aligned: Alignment) -> bool:
    """Whether the answer holds the term that most aliases share, and the alias opens with it.

    "Rugby" stands for rugby union, but "sea" does not stand for the Black Sea.
    """
    counts = Counter(term.text for alias in aliases for term in aligned.wanted(alias))
    return any(
        counts[term.text] == max(counts.values()) and aligned.likeness(term) > OPENING
        for term in wanted[:1]
    )


def _is_wordy(gold: str) -> bool:
    """The match rule would find 8 in 6.8, "one" in "one of" and C in C++."""
    return not re.search(r"[\d+#]|^one$", gold, re.IGNORECASE)


def _initials(gold_answers: Sequence[str], answer: str, question: str) -> bool:
    """Whether one side is the other's acronym, which the question has not given away."""

    def short(text: str) -> set[str]:
        return set(_ACRONYM.findall(text))

    def spelled_out(text: str) -> set[str]:
        return {"".join(filter(str.isupper, name)) for name in _LONG_NAME.findall(text)}

    gold = " | ".join(gold_answers)
    shared = short(gold) & spelled_out(answer) | spelled_out(gold) & short(answer)
    return bool(shared - short(question) - spelled_out(question))


def _overlap(alias: Alias, wanted: list[Term], aligned: Alignment) -> dict[str, float]:
    found = [term for term in wanted if aligned.likeness(term)]
    places = sorted({aligned.closest[term.text][1] for term in found})
    before = [term.text for term in aligned.terms[: places[0]]] if places else []
    after = [term.text for term in aligned.terms[places[-1] + 1 :]] if places else []
    near_before = [text for text in before if text not in _BEFORE_A_NAME][-1:]
    return {
        "recall": aligned.recall(wanted),
        "exact_recall": mean(aligned.likeness(term) == 1 for term in wanted),
        "found": len(found),
        "missing": len(wanted) - len(found) if wanted else 1,
        "found_rarity": max((rarity(term.text) for term in found), default=0),
        "missing_rarity": max((rarity(t.text) for t in wanted if t not in found), default=0),
        "first_found": aligned.recall(wanted[:1]),
        "last_found": aligned.recall(wanted[-1:]),
        "name_recall": aligned.recall([t for t in wanted if t.capitalised] or wanted),
        "precision": len(places) / max(len(aligned.new), 1),
        "name_clash": _name_clash(alias, aligned),
        "lookalike": bool(found) and all(aligned.likeness(term) == LOOKALIKE for term in found),
        "only_an_opening": bool(found) and all(aligned.likeness(term) == OPENING for term in found),
        "part_of_a_list": _part_of_a_list(alias, wanted, aligned),
        "denied": near_before in (["not"], ["never"], ["nor"]),
        "one_of_two": "or" in near_before + after[:1] and len(aligned.new) <= len(places) + 4,
        "position": sum(text in aligned.new for text in before),
        "alias_terms": len(wanted),
        "alias_capitalised": mean(term.capitalised for term in wanted),
    }


def _part_of_a_list(alias: Alias, wanted: list[Term], aligned: Alignment) -> bool:
    """Whether the alias is "X, Y and Z" and the answer lacks all of one of them."""
    if not any(term.text == "and" for term in alias):
        return False
    starts = [at for at, term in enumerate(alias) if term.text == "and" or not term.joined]
    items = (alias[start:end] for start, end in pairwise([*starts, len(alias)]))
    parts = ([term for term in item if term in wanted] for item in items)
    return any(part and not aligned.recall(part) for part in parts)


def _name_clash(alias: Alias, aligned: Alignment) -> bool:
    """Whether another name stands where a part of the alias is missing: John Adams, John Jay."""
    for at, term in enumerate(alias):
        if term.text in STOP or not aligned.likeness(term):
            continue
        for step in (-1, 1):
            place = aligned.closest[term.text][1] + step
            if not (0 <= at + step < len(alias) and 0 <= place < len(aligned.terms)):
                continue
            gold, other = alias[at + step], aligned.terms[place]
            if (
                gold.text not in STOP
                and not aligned.likeness(gold)
                and other.text in aligned.new
                and (other.capitalised or other.is_number or len(aligned.new) <= 3)
                and aligned.terms[max(place, place - step)].joined
                and not _is_short_for(gold.text, other.text)
            ):
                return True
    return False


def _is_short_for(one: str, other: str) -> bool:
    return not one[0].isdecimal() and (one.startswith(other) or other.startswith(one))


def _numbers(wanted: list[Term], aligned: Alignment) -> dict[str, float]:
    gold = {t.text for t in wanted if t.is_number or t.text in MONTHS}
    missing = gold - aligned.new
    signs_differ = ("minus" in aligned.new) != any(term.text == "minus" for term in wanted)
    others = {text for text in aligned.new - gold if text[0].isdecimal() or text in MONTHS}
    return {
        "number_recall": 1 - len(missing) / len(gold) if gold else 1,
        "number_clash": (bool(gold) and signs_differ)
        or any(_kind(a) == _kind(b) and _nearness(a, b) < 0.99 for a in missing for b in others),
        "number_nearness": min(
            (max((_nearness(a, b) for b in others), default=0) for a in missing), default=1
        ),
    }


def _kind(text: str) -> str:
    if text in MONTHS:
        return "month"
    return "year" if re.fullmatch(r"(1\d|20)\d\ds?", text) else "amount"


def _nearness(gold: str, other: str) -> float:
    """1 for a year within a gold decade, a ratio for large or measured amounts, else 0."""
    if gold.endswith("0s"):
        return float(in_decade(other, gold))
    if _kind(gold) != "amount" or _kind(other) != "amount" or other.endswith("s"):
        return 0
    low, high = sorted((float(gold), float(other)))
    measured = "." in gold + other or low > 2100
    return low / high if measured and 0 < high < float("inf") else 0


def _chose_offered(question: list[Term], aliases: list[Alias], aligned: Alignment) -> float:
    """For "A or B?": 1 if the answer names the gold choice before the other, -1 if not, else 0."""
    texts = [term.text for term in question if term.text not in STOP or term.text == "or"]
    if "or" not in texts[1:-1]:
        return 0
    at = texts.index("or", 1)
    offered = [alias for alias in aliases if not aligned.wanted(alias)]
    gold = {term.text for alias in offered for term in alias} - STOP
    around = texts[max(at - 4, 0) : at + 4]
    if len(offered) < len(aliases) and gold.isdisjoint(around):
        return 0
    shared = {text for text in around if around.count(text) > 1}  # The unit in "40% or 60%".
    choices = (gold | {*texts[at - 1 : at + 2]} | {*filter(str.isdecimal, around)}) - {"or"}
    named = (term.text for term in aligned.terms if term.text in choices - shared)
    return 1 if next(named, None) in gold else -1


def _spelling(wanted: list[Term], squashed: str) -> float:
    """Likeness with the spaces gone, for "bee keeper" and "beekeeper". Numbers must be exact."""
    gold = "".join(term.text for term in wanted if not term.is_number)
    if len(gold) < 5:
        return 0
    scorer = fuzz.partial_ratio if len(squashed) > len(gold) else fuzz.ratio
    return scorer(gold, squashed, score_cutoff=65) / 100


def _spaced(found: Iterable[Term]) -> str:
    return f" {' '.join(term.text for term in found if term.text not in STOP)} "


def _squashed(found: list[Term], asked: frozenset[str]) -> str:
    return "".join(t.text for t in found if t.text not in STOP and t.text not in asked)
