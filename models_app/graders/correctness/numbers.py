"""Numbers by their value, however they are written. Models read signs and digits poorly."""

import math
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Any

import regex
from babel import UnknownLocaleError
from babel.numbers import parse_decimal
from unicode_rbnf import RbnfEngine

from models_app.numerals import in_digits, spelt_numbers

_OTHER_WAYS = ("en", "de", "hi")
"""Between them, every common way to group digits and to mark decimals."""
_MARKS = str.maketrans("٫٬’\u00a0\u202f", ".''  ")
_ANY = regex.compile(r"\p{N}")
_DIGIT = regex.compile(r"[\d--0-9]", regex.V1)
_FRACTION = regex.compile(r"(?:(\d{1,9}) ?)?([¼-¾⅐-⅞])")
_BARE_POINT = regex.compile(r"(?<![^\s−-])\.(?=\d)")
_MARKED = regex.compile(r"(?<![\d.,])(?:\d{1,3}(?: \d{3})+(?:,\d+)?(?!\d)|\d+(?:[.,']\d+)+)")
# A dash after a word or a number joins the two, as in COVID-19 and 1939-45.
_SIGN = regex.compile(r"(?<![\p{Cased}\d%)°.-]|[\d%)°] )[-−–－](\p{Sc}?)(?=\d)")
_NUMBER = regex.compile(r"−?\d+(?:\.\d+)?")
_PAIR = regex.compile(r"(?<![\d/:.-])(\d{1,9}) ?([/:–-]) ?(\d{1,9})(?![/:.-]?\d)")


def plain_numbers(text: str, language: str | None) -> str:
    """With each number written in one way. The language decides what "1.500" is.

    >>> plain_numbers("-٢٫٥٠, 2,5 or 1.500", "de")
    '−2.5, 2.5 or 1500'
    """
    if not _ANY.search(text):
        return text
    text = _DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], 0)), text).translate(_MARKS)
    text = _BARE_POINT.sub("0.", text)
    text = _MARKED.sub(lambda number: _plain(number[0], language), text)
    text = _FRACTION.sub(lambda m: f"{int(m[1] or 0) + unicodedata.numeric(m[2]):g}", text)
    return str(_SIGN.sub(r"\1−", text))


def _plain(written: str, language: str | None) -> str:
    ungrouped = written.replace(" ", "").replace("'", "")
    for locale in (language or "en", *_OTHER_WAYS):
        with suppress(ValueError, ArithmeticError, UnknownLocaleError):
            value = parse_decimal(ungrouped, locale, strict=True)
            return f"{value.normalize():f}"
    return written  # A date, a version or a list.


def values(text: str, language: str | None) -> set[float]:
    """Of a text with plain numbers. A spelt "one" is left out, being as often an article."""
    found = {float(number.replace("−", "-")) for number in _NUMBER.findall(text)}
    return found | {value for *_, value in spelt_numbers(text, language) if value != 1}


def amount(text: str) -> float | None:
    """The value of a text that is one number or one fraction, and nothing else."""
    bare = text.strip().strip("*_`.。!")
    if (pair := _PAIR.fullmatch(bare)) and pair[2] == "/" and int(pair[3]):
        return int(pair[1]) / int(pair[3])
    return float(bare.replace("−", "-")) if _NUMBER.fullmatch(bare) else None


def turned(question: str, gold: str, answer: str, language: str | None) -> bool:
    """Whether the answer has the gold's number with the other sign, or its 3-1 as 1-3."""
    if pair := _PAIR.fullmatch(gold.strip(" .")):
        pairs = {(first, second) for first, _, second in _PAIR.findall(answer)}
        return (pair[3], pair[1]) in pairs and (pair[1], pair[3]) not in pairs
    language = language or "en"
    if not _ANY.search(gold) or not ("−" in gold + answer or _minus(language).search(answer)):
        return False
    # Some words for minus also mean "less", as in "au moins 8", so the number may have either sign.
    gold, answer = (in_digits(text, language) for text in (gold, answer))
    wanted, said = (values(_minus(language).sub("−", text), None) for text in (gold, answer))
    if language != "en":
        said |= values(answer, None)
    elif "below" in answer:
        said |= _negated(said)
    flipped = (wanted - said) & _negated(said - wanted)
    return bool(flipped) and (len(said) == 1 or bool(flipped - _negated(values(question, None))))


def _negated(found: set[float]) -> set[float]:
    return {-value for value in found}


@cache
def _minus(language: str) -> Any:
    """Finds the language's word for the sign, but not between two numbers."""
    spoken = "minus|negative"
    if language in RbnfEngine.get_supported_languages():
        spell = RbnfEngine.for_language(language).format_number
        spoken += "|" + regex.escape(spell(-2).text.replace(spell(2).text, "").strip() or "−")
    return regex.compile(rf"(?<!\d ?)(?:{spoken}) ?(?=\w)", regex.IGNORECASE)


def same_digits(one: float, other: float) -> bool:
    """As 3.2 and 3,200,000 have, which a word such as "million" may make equal."""
    if not (0 < abs(one) < math.inf and 0 < abs(other) < math.inf):
        return one == other
    powers = math.log10(abs(one)) - math.log10(abs(other))
    return abs(powers - round(powers)) < 1e-9 and abs(round(powers)) != 1
