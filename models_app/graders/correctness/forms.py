"""Verdicts that follow from an answer's form, where counting shared words would mislead."""

import re
from collections.abc import Mapping

from models_app.graders.answered import Answered
from models_app.graders.match import words

_SIDES = dict.fromkeys(("yes", "true", "yeah", "yep"), True)
_SIDES |= dict.fromkeys(("no", "false", "nope"), False)
_TONE = re.compile(
    r"\b(?:(?:i have )?no (?:idea|clue|doubt|way to \w+)|i (?:do not|don't|cannot|can't) \w+"
    r"|i(?:'m| am) not (?:sure|certain)|not sure|i think|probably|maybe|perhaps"
    r"|(?:it|that)(?:'s| is)(?! not)|the (?:correct )?answer is)\b",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(?:not|never|cannot)\b|n't\b", re.IGNORECASE)
_OPTION = re.compile(r"(?<!\S)\(?([A-H])[).:]\s")
_LETTER = re.compile(r"\W*(?:(?i:option|answer)\W+)?([A-H])(?:[).:]|\W*$)")
_HEADS = frozenset({"city", "town", "river", "lake", "sea", "bay", "island", "state", "county"})
# Names and numbers only: in prose, "or" more often joins two words for one thing.
_RIVALS = re.compile(r"\W*(?:[Ee]ither )?(?:[A-Z\d]\w* ){1,3}or(?: [A-Z\d]\w*){1,3}\W*")
_DENIAL = re.compile(r"\W*(?:(?:it|that)(?:'s| is| was) )?not(?: \w+){1,4}\W*", re.IGNORECASE)


def plain_verdict(answered: Answered, features: Mapping[str, float]) -> bool | None:
    """Right, wrong, or None to leave it to the trees."""
    content = _TONE.sub(" ", answered.spoken.replace("’", "'"))
    said, golds = words(content), [words(gold) for gold in answered.gold_answers]
    if sides := _sides(golds):
        return _side(answered.question, content) in sides
    options = _options(answered.question)
    right = {_chosen(gold, options) for gold in answered.gold_answers} - {None}
    if right and (chosen := _chosen(content, options)):
        return chosen in right
    if said and said in golds and not features["alias_terms"] and not re.search(r"[-+#]", content):
        return True  # The question holds the alias too, but this is no echo of the question.
    if _RIVALS.fullmatch(content) and features["precision_in_any_alias"] < 1:
        return False
    if features["denied"] and _DENIAL.fullmatch(content):
        return False if all("not" not in gold for gold in golds) else None
    return False if _only_a_head(words(answered.question), said, golds) else None


def _sides(golds: list[list[str]]) -> set[bool]:
    """The gold answers' sides, if all of them are a yes or a no."""
    polar = all(len(gold) == 1 and gold[0] in _SIDES for gold in golds)
    return {_SIDES[gold[0]] for gold in golds} if polar else set()


def _side(question: str, content: str) -> bool | None:
    """By a yes or a no, or else by whether the answer states or denies what was asked."""
    said = words(content)
    if named := [_SIDES[word] for word in said if word in _SIDES]:
        return (
            None if re.search(r"\b(?:yes|no) (?:or|and) (?:yes|no)\b", " ".join(said)) else named[0]
        )
    claim = re.split(r"[.!;]\s|\b(?:whether|if)\b", content)[0]
    asked = set(words(question))
    if _NEGATION.search(claim):
        return False if len(said) <= 4 or asked & set(words(claim)) else None
    restated = len(asked & set(words(claim))) >= 0.75 * len(asked) and "?" not in claim
    return True if restated else None


def _options(question: str) -> dict[str, list[str]]:
    """The lettered choices that a question lists, from A on."""
    _, *parts = _OPTION.split(question)
    options = dict(zip(parts[::2], map(words, parts[1::2]), strict=True))
    return options if list(options)[:2] == ["A", "B"] else {}


def _chosen(text: str, options: dict[str, list[str]]) -> str | None:
    if (letter := _LETTER.match(text)) and letter[1] in options:
        return letter[1]
    named = [letter for letter, option in options.items() if _holds(words(text), option)]
    return named[0] if len(named) == 1 else None


def _only_a_head(asked: list[str], said: list[str], golds: list[list[str]]) -> bool:
    """Whether all that is left to say of "Mexico City" is "city", and the name is not said."""
    left = [set(gold) - set(asked) for gold in golds]
    named = any(_holds(said, gold) for gold in golds)
    return all(rest <= _HEADS for rest in left) and any(left) and not named and len(said) > 1


def _holds(said: list[str], phrase: list[str]) -> bool:
    return bool(phrase) and f" {' '.join(phrase)} " in f" {' '.join(said)} "
