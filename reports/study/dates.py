"""A column of dates, as tracing tools and spreadsheets write them, cut into periods."""

import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

TRIED = 40
"""So many values of a column say whether it holds dates."""
MOST_SHOWN = {"day": 21, "week": 105}
"""Unless the reader chooses, the period is the shortest that gives no more than so many.

Past three weeks, a week's small sample would leave each day with a handful of labels.
"""

_TWO_NUMBERS = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2\d{2,4}\b")
_VERSION = re.compile(r"\d\.\d+\.\d\d?|\d+\.\d\.\d\d?|\d+\.\d+\.\d")
"""Such as 1.2.10. A date with dots has its whole year, or two digits in each place."""
_NO_YEAR = datetime(4, 1, 1)
_EXCEL_START = date(1899, 12, 30)
_LIKELY_SECONDS = (1.4e9, 2.2e9)
"""From 2014 to 2039. Other numbers are dates only if the reader says so."""


@dataclass(frozen=True)
class Dates:
    """The day of each value, or None. `guess` says how they were read, if that was in doubt."""

    days: list[date | None]
    guess: str = ""


def holds_dates(values: Sequence[str], sure: bool = False) -> bool:
    """Whether most of these are dates. A reader who is `sure` needs only half of them to be."""
    tried = values[:: max(len(values) // TRIED, 1)]
    known = sum(day is not None for day in read_dates(tried, sure).days)
    return bool(tried) and known >= (0.5 if sure else 0.8) * len(tried)


def read_dates(values: Sequence[str], sure: bool = False) -> Dates:
    """A time with a zone counts on its day in UTC. 3/4/2026 is read as the rest of its column."""
    starts = [found for value in values if (found := _TWO_NUMBERS.match(value))]
    day_first, month_first = (any(int(one[at]) > 12 for one in starts) for at in (1, 3))
    with warnings.catch_warnings(action="ignore", category=parser.UnknownTimezoneWarning):
        if day_first or month_first or not starts:
            return Dates([_day(value, day_first, sure) for value in values])
        orders = [starts[0][2] == ".", starts[0][2] != "."]
        readings = {order: [_day(value, order, sure) for value in values] for order in orders}
    # Logs are of days that follow each other, so the reading that spans less time is the likelier.
    day_first = min(readings, key=lambda order: _span(readings[order]))
    order = "day, then month" if day_first else "month, then day"
    guess = f"Dates such as {starts[0][0]} are read as {order}."
    return Dates(readings[day_first], guess * (readings[True] != readings[False]))


def _span(days: Sequence[date | None]) -> int:
    known = [day.toordinal() for day in days if day]
    return max(known, default=0) - min(known, default=0)


def _day(value: str, day_first: bool, sure: bool) -> date | None:
    if len(value) > 100:
        return None
    # The standard parser is a hundred times quicker, and a trace has a time of its own.
    for parse in (datetime.fromisoformat, lambda text: _written(text, day_first, sure)):
        with suppress(ValueError, OverflowError):
            moment = parse(value)
            day = (moment.astimezone(UTC) if moment.tzinfo else moment).date()
            return day if 1970 < day.year < 2200 else None
    return None


def _written(value: str, day_first: bool, sure: bool) -> datetime:
    if not sure and _VERSION.fullmatch(value):
        raise ValueError(value)
    if not re.fullmatch(r"[\d.]+(e\+?\d+)?", value, re.IGNORECASE) or value.count(".") > 1:
        # A browser adds its zone's name in brackets, and writes "GMT+0100" for an hour ahead.
        value = re.sub(r"\s*\(.*\)$|(?:GMT|UTC)(?=[+-])", "", value)
        swapped = day_first and bool(_TWO_NUMBERS.match(value))
        moment: datetime = parser.parse(value, default=_NO_YEAR, dayfirst=swapped)
        return moment
    number = float(value)
    if sure and 25_569 < number < 100_000:
        return datetime.combine(_EXCEL_START + timedelta(days=int(number)), datetime.min.time())
    least, most = (1e8, 1e10) if sure else _LIKELY_SECONDS
    for unit in (1, 1e3, 1e6, 1e9):
        if least <= number / unit <= most:
            return datetime.fromtimestamp(number / unit, UTC)
    raise ValueError(value)


@dataclass(frozen=True)
class Period:
    """Periods are numbered, so that one which follows another has the next number."""

    number: Callable[[date], int]
    start: Callable[[int], date]
    written: str = "%Y-%m-%d"

    def name(self, number: int) -> str:
        return self.start(number).strftime(self.written)


EVERY = {
    "day": Period(date.toordinal, date.fromordinal),
    "week": Period(lambda day: (day.toordinal() - 1) // 7, lambda n: date.fromordinal(7 * n + 1)),
    "month": Period(
        lambda day: 12 * day.year + day.month - 1, lambda n: date(n // 12, n % 12 + 1, 1), "%Y-%m"
    ),
}
"""A week starts on Monday, and is named by it."""


def usual_period(days: set[date]) -> str:
    """The shortest in which the dates, from first to last, make few enough periods."""
    if all(day.day == 1 for day in days) and len(days) > 1:
        return "month"
    counts = {name: len({one.number(day) for day in days}) for name, one in EVERY.items()}
    if counts["day"] <= MOST_SHOWN["day"] and (
        counts["day"] > counts["week"] or counts["day"] == 1
    ):
        return "day"
    return "week" if counts["week"] <= MOST_SHOWN["week"] else "month"
