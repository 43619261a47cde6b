"""Conditions on an audit's figures, such as `confidently_wrong>0.2`, that fail a build."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from analysis.errors import InputError

RATES = (
    "accuracy",
    "confidently_wrong",
    "accuracy_when_confident",
    "confident_share",
    "hedged_share",
    "declined_share",
    "off_topic_share",
    "empty_share",
    "inconsistent_share",
    "evaded_share",
    "self_knowledge",
)
FIGURES = (*RATES, "distinct_answers")
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_CONDITION = re.compile(r"(\w+)(?:\.(value|low|high))?\s*([<>]=?)\s*(\d+\.?\d*|\.\d+)\s*(%?)", re.A)


@dataclass(frozen=True)
class Condition:
    text: str
    figure: str
    part: str
    comparison: str
    limit: float

    def check(self, figures: Mapping[str, Any]) -> dict[str, Any]:
        """An undefined figure fails: a gate must not open because nothing could be measured."""
        figure = figures.get(self.figure, {"reason": "The audit has not finished."})
        found = figure.get(self.part)
        failed = found is None or _COMPARISONS[self.comparison](found, self.limit)
        return {"condition": self.text, "failed": failed, "found": found} | (
            {"reason": figure["reason"]} if found is None else {}
        )


def parse_condition(text: str) -> Condition:
    found = _CONDITION.fullmatch(text.strip())
    if not found:
        raise InputError(
            f"{text!r} is not a condition. Write it in quotes, as in 'confidently_wrong>0.2', "
            "'accuracy.low<60%' or 'distinct_answers>=3'."
        )
    figure, part, comparison, number, percent = found.groups()
    if figure not in FIGURES:
        raise InputError(f"An audit has no figure {figure!r}. It has {', '.join(FIGURES)}.")
    limit = float(number) / (100 if percent else 1)
    if figure in RATES and limit > 1:
        raise InputError(f"In {text!r}, {figure} lies from 0 to 1. Write 0.2 or 20%.")
    if percent and figure not in RATES:
        raise InputError(f"In {text!r}, {figure} is a count, not a percentage.")
    return Condition(text.strip(), figure, part or "value", comparison, limit)
