"""Numbers that are written in words, by the Unicode CLDR's rules of spelling."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache

import regex
from unicode_rbnf import RbnfEngine
from unicode_rbnf.engine import RbnfError

LONGEST = 6
"""Parts in a spelling such as "neuf cent quatre-vingt-dix-neuf"."""

_PART = regex.compile(r"\p{Han}|[^\W\p{Han}\p{Hiragana}\p{Katakana}]+")
_GAP = regex.compile(r"[ -]?")
_DIGITS = regex.compile(r"(?<![\d.,:])(?:\d{1,3}(?: \d{3}){1,4}|\d{1,9}(?:[.,]\d\d?)?)(?![.,:]?\d)")


def spelt_numbers(text: str, language: str | None) -> Iterator[tuple[int, int, int]]:
    """The start, end and value of each below 1,000. Language matters: "on" is ten in Turkish."""
    spellings, parts, first = _spellings(language), list(_PART.finditer(text)), 0
    while first < len(parts):
        key, found = "", None
        for last in range(first, min(first + LONGEST, len(parts))):
            if key and not _GAP.fullmatch(text, parts[last - 1].end(), parts[last].start()):
                break
            key += parts[last][0].casefold()
            found = (last, spellings[key]) if key in spellings else found
        if found:
            yield parts[first].start(), parts[found[0]].end(), found[1]
        first = (found[0] if found else first) + 1


def long_numbers(text: str, language: str | None) -> list[tuple[int, int, Decimal]]:
    """As `spelt_numbers`, and also "two thousand and six", "2.5 million", "2万" and "2 000"."""
    scales = _scales(language)
    parts = [(start, end, Decimal(whole)) for start, end, whole in spelt_numbers(text, language)]
    for found in _DIGITS.finditer(text):
        digits = found[0].replace(" ", "").replace(",", ".")
        parts.append((found.start(), found.end(), Decimal(digits)))
    large = {
        found.span(): scales[found[0].casefold()]
        for found in _PART.finditer(regex.sub(r"\d", " ", text))
        if found[0].casefold() in scales
    }
    numbers: list[tuple[int, int, Decimal]] = []
    terms: list[Decimal] = []  # They add up to the last number: 2,000 and 500.
    room = 0  # What follows a word such as "thousand" is added if it is less.
    parts += [(start, end, Decimal(scale)) for (start, end), scale in large.items()]
    for start, end, value in sorted(parts):
        is_scale = (start, end) in large
        near = numbers and _gap(language).fullmatch(text, numbers[-1][1], start)
        if near and is_scale and (not room or value != room):
            lesser = sum(term for term in terms if term < value)
            terms = [*(term for term in terms if term >= value), (lesser or 1) * value]
        elif near and value < room:
            terms.append(value)
        else:
            terms, near = [value], False
        room = int(value) if is_scale else 0
        numbers.append((numbers.pop()[0] if near else start, end, Decimal(sum(terms))))
    return [one for one in numbers if not regex.fullmatch(r"[\d.,]+", text[one[0] : one[1]])]


def in_digits(text: str, language: str | None) -> str:
    """The text with its spelt numbers as digits.

    >>> in_digits("J'ai quatre-vingt-deux ans", "fr")
    "J'ai 82 ans"
    """
    pieces, kept = [], 0
    for start, end, value in spelt_numbers(text, language):
        pieces += [text[kept:start], str(value)]
        kept = end
    return "".join([*pieces, text[kept:]])


@cache
def _spellings(language: str | None) -> dict[str, int]:
    return {key: value for value in range(1000) for key in _keys(value, language)}


@cache
def _scales(language: str | None) -> dict[str, int]:
    """Words such as "thousand", "millones" and "万". Their endings vary with the number before."""
    small = _spellings(language)
    return {
        key[cut:]: 10**power
        for power in range(3, 13)
        for times in (1, 2, 5)
        for key in _keys(times * 10**power, language)
        for cut in range(len(key))
        if (small.get(key[:cut]) if cut else 1) == times
    }


@cache
def _gap(language: str | None) -> regex.Pattern[str]:
    """What stands between the parts of a number, as "and" does in "a thousand and six"."""
    links = {
        key[len(large) : -len(small)]
        for key in _keys(2006, language)
        for large in _keys(2000, language)
        for small in _keys(6, language)
        if key.startswith(large) and key.endswith(small)
    }
    return regex.compile(r"[ -]?(?:\L<links> ?)?", links=links - {""} or {" "})


def _keys(value: int, language: str | None) -> Iterator[str]:
    """Its spellings in every gender and case, without spaces or hyphens."""
    if engine := _engine(language):
        for rules in engine.rulesets:
            if regex.match(r"spellout-(?:cardinal|numbering)(?!.*year)", rules):
                with suppress(RbnfError):
                    spelt = "".join(engine.iter_format_number(value, rules)).replace("\xad", "")
                    yield "".join(_PART.findall(spelt.casefold()))


@cache
def _engine(language: str | None) -> RbnfEngine | None:
    known = language is not None and language in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(language) if language and known else None
