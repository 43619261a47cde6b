"""Lengths of time that are equal in other units, as 2 years and 24 months. Models miss that."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import regex
from babel import localedata
from babel.units import format_unit

from models_app.numerals import in_digits

_MONTH = -1
"""Months have no length in minutes, so they are counted on the other side of zero."""
_UNITS = {"minute": 1, "hour": 60, "day": 1440, "week": 10080, "month": _MONTH, "year": 12 * _MONTH}
_PLURALS = (1, 2, 3, 5, 11, 100)

Duration = tuple[int, str]


def durations(texts: Iterable[tuple[str, str | None]]) -> dict[int, set[Duration]]:
    """Those written with digits in each text and its language, by their length."""
    lengths: dict[int, set[Duration]] = {}
    for text, language in texts:
        for _, (count, unit) in _found(text, language):
            lengths.setdefault(count * _UNITS[unit], set()).add((count, unit))
    return lengths


def in_units_of(known: Mapping[int, set[Duration]], text: str, language: str | None) -> str:
    """The text, with a length of time that is among the `known` ones written as it is there.

    >>> in_units_of(durations([("24 months", "en")]), "Es sind zwei Jahre.", "de")
    'Es sind 24 Monate.'
    """
    if not known:
        return text
    plain = changed = in_digits(text, language)
    for found, (count, unit) in reversed(list(_found(plain, language))):
        equal = known.get(count * _UNITS[unit])
        if equal and (count, unit) not in equal:
            written = _written(*min(equal), language)
            changed = changed[: found.start()] + written + changed[found.end() :]
    return text if changed == plain else changed


def _found(text: str, language: str | None) -> Iterator[tuple[Any, Duration]]:
    for found in _pattern(language).finditer(text):
        yield found, (int(found[1]), found.lastgroup)


def _written(count: int, unit: str, language: str | None) -> str:
    locale = language if language and localedata.exists(language) else "en"
    return " ".join(format_unit(count, f"duration-{unit}", "long", "0", locale).split())


@cache
def _pattern(language: str | None) -> Any:
    def names(unit: str) -> str:
        each = {_written(count, unit, language).strip("0123456789 ") for count in _PLURALS}
        return "|".join(map(regex.escape, sorted(each, key=lambda name: (-len(name), name))))

    units = "|".join(f"(?P<{unit}>{names(unit)})" for unit in _UNITS)
    # A word's ending is its case. The end of a range or of a decimal is no length of its own.
    return regex.compile(rf"(?i)(?<![\d.,/–-])(\d{{1,3}}) ?(?:{units})\p{{Ll}}{{0,2}}(?!\p{{Ll}})")
