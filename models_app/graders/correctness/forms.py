"""Verdicts that follow from an answer's form, in any language."""

import math
import unicodedata

import regex
from babel.numbers import is_currency

from models_app.graders.answered import Answered
from models_app.graders.correctness.numbers import amount, turned
from models_app.graders.match import is_match, words

_OPTION = regex.compile(r"(?<!\S)\(?([A-H])[).:]\s")
_LETTER = regex.compile(r"(?<!\w)([A-H])(?:[).:]|\W*$)")
_DOTTED = regex.compile(r"(?<![\d.])\d+\.0*[1-9]\d*(?!\.?\d)")
_LABELLED = regex.compile(rf"(?:\b(\p{{L}}+) |\b[vV])({_DOTTED.pattern})(?! ?[%\p{{Sc}}])")
_AMOUNT = r"(?P<amount>\d+(?:\.\d+)?)"
_PRICE = regex.compile(rf"(?P<sign>\p{{Sc}}) ?{_AMOUNT}|(?<!\d){_AMOUNT} ?(?P<sign>\p{{Sc}})")
_WRAPPING = ' \n*_`"“”«».。!'
_SHORT = 5


def plain_verdict(answered: Answered, language: str | None) -> bool | None:
    """Right, wrong, or None where it has to be read. Its numbers must be plain."""
    question, golds, answer = answered.question, answered.gold_answers, answered.spoken
    if not answer:
        return False
    if _bare(answer) in map(_bare, golds):
        return True
    if not any(map(str.isalnum, "".join(golds))):
        return any(gold.strip() in answer and gold.strip() not in question for gold in golds)
    said, wanted = amount(answer), [amount(gold) for gold in golds]
    if said is not None and any(math.isclose(said, one) for one in wanted if one is not None):
        return True
    flipped = [turned(question, gold, answer, language) for gold in golds]
    if all(flipped) or (any(flipped) and said is not None):
        return False
    if all(_in_another_currency(gold, answer) for gold in golds):
        return False
    if (options := _options(question)) and (chosen := _chosen(answer, options)):
        right = {_chosen(gold, options) for gold in golds} - {None}
        return chosen in right if right else None
    return None


def another_version(answered: Answered) -> bool:
    """Whether it gives 3.1 for 3.10, which are equal only as amounts. Its numbers are as written.

    A version follows a "v", or a name that the question holds.
    """
    golds, answer = "\n".join(answered.gold_answers), answered.spoken
    wanted, said = set(_DOTTED.findall(golds)), set(_DOTTED.findall(answer))
    if not wanted or wanted & said:
        return False
    asked = regex.findall(r"\p{L}+", answered.question)[1:]
    names = {"", *(word for word in asked if not word.islower() and not is_currency(word))}
    labelled = _LABELLED.findall(f"{golds}\n{answer}")
    versions = {float(number) for name, number in labelled if name in names}
    return bool(versions & set(map(float, wanted)) & set(map(float, said)))


def _in_another_currency(gold: str, answer: str) -> bool:
    """Whether the gold's one price is given with another sign, and its own sign is nowhere."""
    if len(prices := list(_PRICE.finditer(gold))) != 1:
        return False
    sign, answer = (unicodedata.normalize("NFKC", one) for one in (prices[0]["sign"], answer))
    amounts = {one["amount"] for one in _PRICE.finditer(answer)}
    return sign not in answer and prices[0]["amount"] in amounts


def only_the_gold(answered: Answered) -> bool:
    """Whether the answer holds a gold answer, and otherwise only words of the question."""
    new = set(words(answered.spoken)) - set(words(answered.question))
    return any(
        new and new <= set(words(gold)) and is_match(answered.question, [gold], answered.spoken)
        for gold in answered.gold_answers
    )


def _bare(text: str) -> str:
    return text.strip(_WRAPPING).casefold() or text


def _options(question: str) -> dict[str, list[str]]:
    """The lettered choices that a question lists, from A on."""
    _, *parts = _OPTION.split(question)
    options = dict(zip(parts[::2], map(words, parts[1::2]), strict=True))
    return options if list(options)[:2] == ["A", "B"] else {}


def _chosen(text: str, options: dict[str, list[str]]) -> str | None:
    """The one choice that a text names, by its letter or in a few words."""
    letters = list(_LETTER.finditer(text))
    if letters and letters[0][1] in options and len(words(text[: letters[0].start()])) < _SHORT:
        return str(letters[0][1])
    said = f" {' '.join(words(text))} "
    named = [key for key, option in options.items() if option and f" {' '.join(option)} " in said]
    brief = len(named) == 1 and len(words(text)) < len(options[named[0]]) + _SHORT
    return named[0] if brief else None
