"""When counting shared words can be trusted, so that no model need read the answer.

That is in English alone: for a short gold answer that is said outright, and for a name or a number
in whose place another stands.
"""

import re
from collections.abc import Iterable, Sequence

from annotation.tasks.languages import language_of
from models_app.graders.answered import Answered
from models_app.graders.correctness.aliases import Alias, readings
from models_app.graders.correctness.alignment import Alignment
from models_app.graders.correctness.features import Measured
from models_app.graders.correctness.lexicon import is_known, is_name, is_ordinary
from models_app.graders.correctness.terms import STOP, Term, terms

SURELY_RIGHT, SURELY_WRONG = 1.0, -1.0
"""In the trees' log-odds."""
LONGEST_GOLD = 14
"""Words. A longer one is prose, of which a part may be found by chance."""

_TURN = re.compile(r"n['’o]t\b|\b(no|nothing|never|nor|neither|but|rather|instead|false|wrong)\b")
_SENTENCE = re.compile(r"(?<=\w\w[.!?])\s+|\n+")
_CLAUSE = re.compile(r"[,;:—(]| - |\bbut\b")
_OPENING = re.compile(r"\W*(\w+)\s*(?:[^\w\s]|$)")
_WORD = re.compile(r"[^\W\d_]{2,}")
_SIDES, _BRIEF = ("yes", "no"), 4


def words_can_read(answered: Answered, language: str | None) -> bool:
    """Whether nothing in it shows another language than English. `language` is that of the
    question and the answer together."""
    asked = language == "en" or not _is_foreign(answered.question)
    return asked and not _is_foreign(answered.spoken)


def _is_foreign(text: str) -> bool:
    """A detector takes "Lopez" for Spanish, so there must also be a word that English lacks."""
    found = _WORD.findall(text[:1000])
    odd = any(max(word) > "ɏ" or (word.islower() and not is_known(word)) for word in found)
    return odd and language_of(text) != "en"


def outright(answered: Answered, measured: Measured) -> bool | None:
    """The verdict on a bare "X or Y", and on a yes or a no where the gold answer is one."""
    aligned = measured.aligned
    if measured.values["one_of_two"] and len(aligned.new) <= _BRIEF:
        bare = all(t.capitalised or t.is_number for t in aligned.terms if t.text in aligned.new)
        if (bare and _rivals(aligned.terms, aligned)) or aligned.new >= set(_SIDES):
            return False
    said = [term.text for term in aligned.terms if term.text not in STOP]
    golds = (alias for gold in answered.gold_answers for alias in readings(gold))
    if len(said) == 1 and not aligned.new and said in ([t.text for t in one] for one in golds):
        return True  # The question holds it too, but one word is no echo of the question.
    opening = _OPENING.match(answered.spoken)
    if not (side := side_of(opening[1] if opening else "")):
        return None
    sides = set(map(side_of, answered.gold_answers))
    return None if None in sides else side in sides


def side_of(text: str) -> str | None:
    found = [term.text for term in terms(text[:20])]
    return found[0] if len(found) == 1 and found[0] in _SIDES else None


def is_sure(answered: Answered, measured: Measured, log_odds: float) -> bool:
    golds = [gold for gold in answered.gold_answers if gold.count(" ") < LONGEST_GOLD]
    aliases = [alias for gold in golds for alias in readings(gold)]
    if all(len(alias) == 1 and alias[0].text in _SIDES for alias in aliases):
        return False
    if log_odds >= SURELY_RIGHT:
        stated = (measured.alias in aliases and _is_the_name(measured)) or any(
            _is_verbatim(alias, measured.aligned) for alias in aliases
        )
        chose = measured.values["chose_offered"] > 0 and not measured.aligned.new
        doubted = _opens_with_a_rival(measured) or _may_be_denied(answered, measured)
        return (stated or chose) and not doubted
    if log_odds < 0 and _has_no_other_words(measured):
        return True
    return log_odds <= SURELY_WRONG and _has_a_rival(aliases, measured)


def _has_no_other_words(measured: Measured) -> bool:
    """An echo of the question, or a mere part of a name, cannot be a paraphrase."""
    aligned = measured.aligned
    named = measured.values["alias_capitalised"] == 1 or measured.values["part_of_many"] > _BRIEF
    return bool(aligned.terms) and aligned.new <= (aligned.closest.keys() if named else set())


def _is_verbatim(alias: Alias, aligned: Alignment) -> bool:
    wanted = aligned.wanted(alias)
    if not wanted or not all(map(aligned.likeness, wanted)):
        return False
    gold, said = (" ".join(term.text for term in one) for one in (alias, aligned.terms))
    if f" {gold.removeprefix('the ').removeprefix('a ')} " in f" {said} ":
        return True
    others = (term for term in alias if term.text not in STOP)
    return len(wanted) == 1 and (not is_ordinary(wanted[0].text) or _has_only(others, aligned))


def _has_only(gold: Iterable[Term], aligned: Alignment) -> bool:
    """Ordinary words may meet by chance, as in "the capital city of Mexico is Puebla"."""
    return all(map(aligned.has, gold)) and not _rivals(aligned.terms, aligned)


def _is_the_name(measured: Measured) -> bool:
    """Whether it gives a name or a number in another form, with nothing that order could turn."""
    wanted, found = measured.wanted, measured.found
    places = [measured.aligned.closest[term.text][1] for term in found]
    telling = any(not is_ordinary(t.text) or (is_name(t) and len(wanted) > 1) for t in found)
    given = (term for term in measured.alias if term not in wanted and term.text not in STOP)
    return (
        all(term.capitalised or term.is_number for term in wanted)
        and (len(found) < 2 or all(t.capitalised or measured.aligned.has(t) for t in given))
        and (telling or _has_only(wanted, measured.aligned))
        and (places == sorted(places) or any(term.is_number for term in found))
    )


def _opens_with_a_rival(measured: Measured) -> bool:
    """Then the gold answer may come only in passing, as in "Italy beat Spain"."""
    aligned = measured.aligned
    first = min((aligned.closest[term.text][1] for term in measured.found), default=0)
    before = aligned.terms[:first]
    unbroken = all(term.joined for term in aligned.terms[1 : first + 1])
    if unbroken and all(term.capitalised or term.text in STOP for term in before):
        return False  # It is part of the same name.
    opening = [term for term in before if term.text not in STOP][:1]
    return any(not rival.is_number for rival in _rivals(opening, aligned))


def _may_be_denied(answered: Answered, measured: Measured) -> bool:
    """A turn of speech in the gold answer's clause may deny it, as may one beside a rival."""
    aligned, answer = measured.aligned, answered.spoken
    if measured.values["one_of_two"] and _rivals(aligned.terms, aligned):
        return True
    expected = _turns(" ".join([answered.question, *(term.text for term in measured.alias)]))
    if not _turns(answer) - expected and not measured.values["denied"]:
        return False
    held = {aligned.terms[aligned.closest[term.text][1]].text for term in measured.found}

    def holds(text: str) -> bool:
        return any(term.text in held for term in terms(text))

    sentences = _SENTENCE.split(answer)
    at = next((at for at, sentence in enumerate(sentences) if holds(sentence)), 0)
    if any(_turns(clause) and holds(clause) for clause in _CLAUSE.split(sentences[at])):
        return True
    near = " ".join(sentences[at : at + 2])
    return bool(_turns(near) and _rivals(terms(near), aligned))


def _turns(text: str) -> set[str]:
    return {turn or "not" for turn in _TURN.findall(text.casefold())}


def _has_a_rival(aliases: Sequence[Alias], measured: Measured) -> bool:
    aligned = measured.aligned
    if measured.values["namesake"]:
        return True
    kinds = {_kind_missing(aligned.wanted(alias), aligned) for alias in aliases}
    return any(
        ("number" if rival.is_number else "name") in kinds
        for rival in _rivals(aligned.terms, aligned)
    )


def _kind_missing(wanted: list[Term], aligned: Alignment) -> str | None:
    missing = [term for term in wanted if not aligned.likeness(term)]
    # With another unit, another number may be the same amount.
    if missing and all(term.is_number for term in missing):
        return "number"
    named = any(map(is_name, missing)) and all(t.capitalised or t.is_number for t in wanted)
    return "name" if named else None


def _rivals(said: Sequence[Term], aligned: Alignment) -> list[Term]:
    """The names and numbers that are neither in the question nor in a gold answer."""
    new = (t for t in said if t.text in aligned.new and t.text not in aligned.closest)
    return [term for term in new if term.text not in STOP and (term.is_number or is_name(term))]
