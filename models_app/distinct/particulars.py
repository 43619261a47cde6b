"""The amounts, periods, months and addresses in a reply.

Models hear little difference between "$20 a month" and "€20 a year", so these are compared by
value. The names of units and months are the Unicode CLDR's.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

import regex
from babel import UnknownLocaleError
from babel.dates import get_month_names
from babel.units import format_unit

from models_app.distinct import wording
from models_app.sentences import split_plain

DURATION, FROM = "how long", "at least"
DAY = 24 * 60
MINUTES = {"minute": 1, "hour": 60, "day": DAY, "week": 7 * DAY, "month": 30 * DAY}
MINUTES["year"] = 12 * MINUTES["month"]
STEM = 4
"""Letters by which a unit is known, whatever its ending."""

_SIGN_BEFORE = regex.compile(r"(?r)(\p{Sc}) ?")
_SIGN_AFTER = regex.compile(r" ?([\p{Sc}%])(?!\d)")
_NEXT = regex.compile(r"[ -]?(?:[\p{Sc}%] ?)?([\p{L}\p{M}]*)[ /]?([\p{L}\p{M}]*)")
_UP_TO = regex.compile(r" ?[-–~〜] ?\d| \p{L}{1,3} \d")
_PREVIOUS = regex.compile(r"(?r)([\p{L}\p{M}]+) ")
_ADDRESS = regex.compile(r"(?a)[\w.+-]+@[\w.-]*\w")


@dataclass(frozen=True)
class Particular:
    of: str
    """What it measures. Only particulars of one kind can clash."""
    value: str
    sentence: str = field(compare=False)


def particulars_of(
    text: str,
    numbers: Sequence[tuple[int, int, str]],
    languages: Sequence[str | None],
    within: tuple[int, int],
) -> frozenset[Particular]:
    """Those that touch a stretch of the text. Each of `numbers` is a start, an end and a term."""
    found = [(at.start(), at.end(), "address", at[0].lower()) for at in _ADDRESS.finditer(text)]
    for start, end, number in numbers:
        found += [(start, end, *one) for one in _measured(text, start, end, number, languages)]
    found = [one for one in found if one[0] < within[1] and one[1] > within[0]]
    said = split_plain(text) if found else []
    return frozenset(
        Particular(of, value, next((one.text for one in said if one.end > start), text))
        for start, _, of, value in found
    )


def clashes(one: AbstractSet[Particular], other: AbstractSet[Particular]) -> set[tuple[str, str]]:
    """The sentences in which each gives a value that the other lacks, for one kind of thing."""
    return {(a.sentence, b.sentence) for a in one - other for b in other - one if a.of == b.of}


def sign_of(text: str, start: int, end: int) -> tuple[str, int] | None:
    """The name and place of a number's sign of currency or per cent, such as "euro"."""
    if found := _SIGN_BEFORE.match(text, 0, start) or _SIGN_AFTER.match(text, end):
        name = unicodedata.name(found[1], found[1]).removesuffix(" SIGN").split()[-1]
        return name.lower(), found.start(1)
    return None


def _measured(
    text: str, start: int, end: int, number: str, languages: Sequence[str | None]
) -> Iterator[tuple[str, str]]:
    after, before = _NEXT.match(text, end), _PREVIOUS.match(text, 0, start)
    following = [word.casefold() for word in after.groups()] if after else ["", ""]
    units = {name: minutes for one in languages for name, minutes in _units(one).items()}
    minutes = next((n for word in following for name, n in units.items() if _is(word, name)), 0)
    if sign := sign_of(text, start, end):
        yield from ((sign[0][:STEM], number), (f"sign of {number}", sign[0]))
        if minutes:
            yield f"period of {number}", str(minutes)
    elif minutes and regex.fullmatch(r"\d+(?:\.\d+)?", number):
        length = float(number) * minutes
        years, rest = divmod(length, 365 * DAY)
        yield DURATION, str(length if rest else years * MINUTES["year"])
    # A spelt one is as often an article.
    elif number != "1" or text[start].isdigit():
        months = {name: month for one in languages for name, month in _months(one).items()}
        beside = (before[1].casefold() if before else "", *following)
        dated = [("which month", str(months[word])) for word in beside if word in months]
        unit = following[0][:1] if wording.is_unspaced(following[0]) else following[0]
        if dated or not (unit or _UP_TO.match(text, end)):
            yield from (*dated, ("a year" if len(number) == 4 else "no unit", number))
        else:
            yield FROM if _UP_TO.match(text, end) else wording.term(unit)[:STEM], number


def _is(word: str, unit: str) -> bool:
    """A word may have a short ending, and in a script without spaces the next words are in it."""
    return word.startswith(unit) and (len(word) - len(unit) < 2 or wording.is_unspaced(unit))


@cache
def _units(language: str | None) -> dict[str, int]:
    """The minutes in each unit of time, by each of its plural forms."""
    with suppress(ValueError, UnknownLocaleError):
        return {
            regex.sub(
                r"[\d\s]", "", format_unit(n, f"duration-{unit}", locale=language or "und")
            ).casefold(): minutes
            for unit, minutes in MINUTES.items()
            for n in (1, 2, 5, 11)
        }
    return {}


@cache
def _months(language: str | None) -> dict[str, int]:
    with suppress(ValueError, UnknownLocaleError):
        names = get_month_names("wide", locale=language or "und")
        return {name.casefold(): month for month, name in names.items()}
    return {}
