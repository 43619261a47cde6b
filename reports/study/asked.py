"""What a reader asks of a report, beyond each bot's figures."""

import math
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, fields
from difflib import get_close_matches
from typing import Any
from urllib.parse import urlencode

from analysis.errors import InputError
from annotation.files.names import list_names
from annotation.files.rows import quote

PERIODS = ("day", "week", "month")
BETTER = {"higher": 1, "lower": -1}
WAYS = {sign: way for way, sign in BETTER.items()}
NO_COLUMN = "none"


@dataclass(frozen=True)
class Asked:
    """`by` names a column to break the figures down by: empty means the topic, if there is one.

    `every` is the period of a column of dates. `bot` is compared `against` another on `figure`,
    and is the same within `margin`, in that figure's units. `better` says which way is good.
    """

    bot: str = ""
    against: str = ""
    figure: str = ""
    margin: float | None = None
    better: str = ""
    by: str = ""
    every: str = ""

    def __post_init__(self) -> None:
        if "\0" in self.bot + self.against + self.figure + self.by:
            raise InputError("A name cannot hold a null character.")
        if self.every not in ("", *PERIODS):
            raise InputError(f"A period is a day, a week or a month, not {quote(self.every)}.")
        if self.better not in ("", *BETTER):
            raise InputError(f"Better is higher or lower, not {quote(self.better)}.")
        if self.every and not self.by:
            raise InputError("A trend needs a column of dates to go by.")
        compares = self.bot or self.against or self.figure or self.better or self.margin is not None
        if compares and not (self.bot and self.against):
            raise InputError("A comparison needs a bot, and another to compare it against.")
        if compares and self.bot == self.against:
            raise InputError(f"{quote(self.bot)} cannot be compared against itself.")
        if self.margin is not None and not 0 <= self.margin < math.inf:
            raise InputError("The margin must be a number, 0 or more.")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Asked":
        """From a query, a job's parameters or a command's options, whatever else they hold."""
        own = {one.name: given.get(one.name) for one in fields(cls)}
        own = {name: value for name, value in own.items() if value not in ("", None)}
        if "against" not in own:
            own.pop("bot", None)  # Alone, it only says whose figures a gate checks.
        try:
            margin = own.get("margin")
            own["margin"] = None if margin is None else share_or_number(str(margin))
        except ValueError:
            raise InputError(f"The margin must be a number, not {quote(str(margin))}.") from None
        return cls(**own)  # type: ignore[arg-type]

    @property
    def options(self) -> str:
        """All but `by`, as a query."""
        given = {name: value for name, value in asdict(self).items() if value not in ("", None)}
        return urlencode({name: value for name, value in given.items() if name != "by"})


USUAL = Asked()


def share_or_number(text: str) -> float:
    return float(text.strip().removesuffix("%")) / (100 if text.strip().endswith("%") else 1)


def require(asked: str, names: Collection[str], noun: str) -> None:
    """Refuses a name that the study does not have, and says which it has."""
    if asked not in names:
        close = get_close_matches(asked[:200], list(names), 5)
        listed = list_names(list(dict.fromkeys([*close, *names])))
        known = f"Use {listed}." if names else f"The study names no {noun}s."
        raise InputError(f"There is no {noun} {quote(asked)}. {known}")
