"""The conditions of `--fail-if` on a study's report, and a report with their outcome."""

from collections.abc import Mapping, Sequence
from typing import Any

from analysis.errors import InputError
from reports.document.blocks import Document, notice
from reports.gate import Condition, find, outcome, parse_condition
from reports.study.asked import require

VERDICTS = ("worse", "undecided")


def parse_conditions(texts: Sequence[str], compares: bool) -> list[Condition | str]:
    """Refuses what can be seen to be wrong before any figure is computed."""
    found = [word if (word := one.strip()) in VERDICTS else parse_condition(one) for one in texts]
    for one in found:
        if not compares and (isinstance(one, str) or one.figure.startswith("change.")):
            text = one if isinstance(one, str) else one.text
            raise InputError(f"{text!r} needs a bot, and another to compare it against.")
    return found


def with_checks(
    document: Document,
    figures: dict[str, Any],
    conditions: Sequence[Condition | str],
    bot: str = "",
) -> tuple[Document, dict[str, Any]]:
    """A figure of the bots is checked for `bot`, or else for each of them."""
    if bot and figures["bots"]:
        require(bot, figures["comparable"]["bots"], "bot")
    if not conditions:
        return document, figures
    bots = figures["bots"]
    if bot and list(bots) != ["all"]:
        bots = {bot: bots.get(bot, {})}
    checks = [
        _verdict(one, figures) if isinstance(one, str) else _figure(one, figures | {"bots": bots})
        for one in conditions
    ]
    notices = [notice(outcome(one), "error" if one["failed"] else "success") for one in checks]
    return document | {"blocks": notices + document["blocks"]}, figures | {"checks": checks}


def _figure(condition: Condition, report: dict[str, Any]) -> dict[str, Any]:
    path, described = condition.figure, report["figures"] | report["comparable"]["figures"]
    places = [report, *report["bots"].values()]
    if report["counts"]["items"] and all(find(place, path) is None for place in places):
        changes = [f"change.{name}" for name in report.get("change", ())]
        require(path, [*changes, *report["figures"]], "figure")
    if names := [name for name in described if f".{path}".endswith(f".{name}")]:
        _check_limit(condition, described[max(names, key=len)])
    return condition.check(report, report["finding"] if not report["counts"]["items"] else "")


def _check_limit(condition: Condition, figure: Mapping[str, Any]) -> None:
    """A limit that no figure can reach would pass every build."""
    low, high = figure["scale"] or (0, 1)
    high = float("inf") if high is None else high
    if condition.figure.split(".")[0] in ("change", "decision", "trend"):
        low, high = low - high, high - low
    if figure["scale"] and condition.text.endswith("%"):
        raise InputError(f"In {condition.text!r}, the figure is a mean, not a percentage.")
    if not low <= condition.limit <= high:
        hint = "" if figure["scale"] else " Write 0.2 or 20%."
        raise InputError(f"In {condition.text!r}, the figure lies from {low:g} to {high:g}.{hint}")


def _verdict(word: str, report: Mapping[str, Any]) -> dict[str, Any]:
    """`worse` also holds where only a judge says so, or another figure is surely worse."""
    decision, changes = report["decision"], report["change"]
    change = changes[decision["figure"]]
    result = {
        "condition": word,
        "failed": decision["verdict"] == word,
        "found": decision["verdict"],
    }
    if word != "worse":
        return result
    if not decision["better"]:
        raise InputError(
            f"Nothing says which way is good for {decision['figure']!r}, so it cannot be worse. "
            "Say whether higher or lower is better, or choose another figure."
        )
    if change["value"] is None:
        return result | {"failed": True, "found": None, "reason": change["reason"]}
    unchecked = change["source"] == "model"
    if unchecked and decision["judge_says"] == word:
        return result | {"failed": True, "found": word, "source": "model"}
    for name, other in changes.items():
        worse = name != decision["figure"] and other.get("survives") and other["direction"] == word
        # Once people have spoken, the judge's word alone counts for nothing.
        if worse and not result["failed"] and (other["source"] != "model" or unchecked):
            result |= {"failed": True, "found": f"worse on {name}"}
    return result | {"source": change["source"]}
