"""Conditions on any report's JSON, such as `confidently_wrong>0.2`, that fail a build."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from analysis.errors import InputError
from analysis.estimate import SOURCE_NAMES

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_CONDITION = re.compile(r"(.+?)(?:\.(value|low|high))?\s*([<>]=?)\s*([-+]?\d*\.?\d+|\d+\.)\s*(%?)")


@dataclass(frozen=True)
class Condition:
    text: str
    figure: str
    """A path of keys with dots between them, from the top of the report or from each bot."""
    part: str
    comparison: str
    limit: float

    def check(self, report: Mapping[str, Any], missing: str = "") -> dict[str, Any]:
        """An undefined figure fails: a gate must not open because nothing could be measured."""
        figure = find(report, self.figure)
        if figure is None and report.get("bots"):
            each = [self.check(own, missing) | {"bot": bot} for bot, own in report["bots"].items()]
            return max(each, key=operator.itemgetter("failed"))
        estimate = figure if isinstance(figure, Mapping) else {"value": figure}
        result = {"condition": self.text, "failed": True, "found": None}
        if isinstance(found := estimate.get(self.part), int | float):
            failed = _COMPARISONS[self.comparison](found, self.limit)
            source = {"source": estimate["source"]} if "source" in estimate else {}
            return result | {"failed": failed, "found": found} | source
        return result | {"reason": estimate.get("reason") or missing or "There is no such figure."}


def outcome(check: Mapping[str, Any]) -> str:
    """A check's result in a sentence."""
    start = f"{'Failed' if check['failed'] else 'Passed'} {check['condition']}"
    start += f" for {check['bot']}" if check.get("bot", "all") != "all" else ""
    if "reason" in check:
        return f"{start}: it is undefined. {check['reason']}"
    found = check["found"] if isinstance(check["found"], str) else f"{check['found']:.4g}"
    source = f", from {SOURCE_NAMES[check['source']]}" if "source" in check else ""
    return f"{start}: it is {found}{source}."


def find(within: Any, path: str) -> Any:
    """A key may hold dots of its own, as a bot's name does."""
    if not path or not isinstance(within, Mapping):
        return None if path else within
    keys = (key for key in within if f"{path}.".startswith(f"{key}."))
    found = (find(within[key], path[len(key) + 1 :]) for key in keys)
    return next((one for one in found if one is not None), None)


def parse_condition(text: str, known: Mapping[str, bool] | None = None) -> Condition:
    """`known` has each figure, and whether it is a rate, where those are known beforehand."""
    found = _CONDITION.fullmatch(text.strip())
    if not found:
        raise InputError(
            f"{text!r} is not a condition. Write it in quotes, as in 'confidently_wrong>0.2', "
            "'accuracy.low<60%' or 'distinct_answers>=3'."
        )
    figure, part, comparison, number, percent = found.groups()
    limit = float(number) / (100 if percent else 1)
    if known and figure not in known:
        raise InputError(f"There is no figure {figure!r}. Choose from {', '.join(known)}.")
    if known and known[figure] and not 0 <= limit <= 1:
        raise InputError(f"In {text!r}, {figure} lies from 0 to 1. Write 0.2 or 20%.")
    if known and percent and not known[figure]:
        raise InputError(f"In {text!r}, {figure} is a count, not a percentage.")
    return Condition(text.strip(), figure, part or "value", comparison, limit)
