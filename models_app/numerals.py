"""Numbers below a thousand that are written in words, by the Unicode CLDR's rules of spelling."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import regex
from unicode_rbnf import RbnfEngine
from unicode_rbnf.engine import RbnfError

LONGEST = 6
"""Parts in a spelling such as "neuf cent quatre-vingt-dix-neuf"."""

_PART = regex.compile(r"\p{Han}|[^\W\p{Han}\p{Hiragana}\p{Katakana}]+")
_GAP = regex.compile(r"[ -]?")


def spelt_numbers(text: str, language: str | None) -> Iterator[tuple[int, int, int]]:
    """The start, end and value of each. The language matters: "on" is ten in Turkish."""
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
    """In every gender and case, without spaces or hyphens."""
    if language is None or language not in RbnfEngine.get_supported_languages():
        return {}
    engine, spellings = RbnfEngine.for_language(language), {}
    for rules in engine.rulesets:
        if rules.startswith(("spellout-cardinal", "spellout-numbering")) and "year" not in rules:
            for value in range(1000):
                with suppress(RbnfError):
                    spelt = "".join(engine.iter_format_number(value, rules)).replace("\xad", "")
                    spellings["".join(_PART.findall(spelt.casefold()))] = value
    return spellings
