"""A figure with its 95% interval, its sample size and its source, or the reason it has none."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

Source = Literal["people", "model", "corrected", "simulated"]

SOURCE_NAMES: dict[str, str] = {
    "people": "people",
    "model": "a model",
    "corrected": "a model corrected by people",
    "simulated": "simulated votes",
}

Z = 1.959963984540054
"""The normal quantile of a two-sided 95% interval."""


@dataclass(frozen=True)
class Estimate:
    """Made by `Estimate.of` or `Estimate.undefined`, so that it never holds NaN."""

    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0
    source: Source = "people"
    reason: str = ""

    @classmethod
    def of(cls, value: float, low: float, high: float, n: int, source: Source) -> "Estimate":
        """An estimate whose interval is widened, if need be, to hold its value."""
        if not all(map(math.isfinite, (value, low, high))):
            return cls.undefined("There are too few cases to compute it.")
        return cls(float(value), float(min(low, value)), float(max(high, value)), int(n), source)

    @classmethod
    def undefined(cls, reason: str) -> "Estimate":
        """No figure. The reason is a full sentence, shown to the user in the figure's place."""
        return cls(None, reason=reason)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Estimate":
        if data["value"] is None:
            return cls.undefined(data["reason"])
        return cls(data["value"], data["low"], data["high"], data["n"], data["source"])

    def scaled(self, factor: float, start: float = 0) -> "Estimate":
        """On another scale, which runs the same way."""
        if self.value is None or self.low is None or self.high is None:
            return self
        value, low, high = (start + factor * x for x in (self.value, self.low, self.high))
        return Estimate.of(value, low, high, self.n, self.source)

    def as_json(self) -> dict[str, Any]:
        if self.value is None:
            return {"value": None, "reason": self.reason}
        return {
            "value": self.value,
            "low": self.low,
            "high": self.high,
            "n": self.n,
            "source": self.source,
        }

    def value_text(self, percent: bool = True) -> str:
        return "undefined" if self.value is None else number_text(self.value, percent)

    def interval_text(self, percent: bool = True) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"{number_text(self.low, percent)} to {number_text(self.high, percent)}"

    def text(self, percent: bool = True) -> str:
        """Such as "31.0% (27.4% to 34.8%)", or "undefined: " and the reason."""
        if self.value is None:
            return f"undefined: {self.reason}"
        return f"{self.value_text(percent)} ({self.interval_text(percent)})"


def number_text(value: float, percent: bool) -> str:
    digits = ".1%" if percent else ".3f" if abs(value) <= 1 else ",.2f"
    return f"{value:z{digits}}".replace("-", "−")
