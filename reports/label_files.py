"""The columns that `sayso agreement`, `aggregate` and `estimate` read."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click
import orjson

from analysis.distances import Level
from analysis.votes import Votes
from annotation.files.reading import read_columns
from annotation.files.rows import as_text, quote

# Where only a number can stand, these can only be how R, pandas or a spreadsheet wrote a gap.
_NO_NUMBER = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none"})
_YES_NO = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


def _number(text: str) -> float | None:
    """None for a gap. Raises ValueError, with the cause, for anything else that is no number."""
    folded = text.casefold()
    if folded in _NO_NUMBER:
        return None
    if folded in _YES_NO:
        return _YES_NO[folded]
    if _THOUSANDS.fullmatch(text):
        raise ValueError(f"the comma in {quote(text)} could mark decimals or thousands.")
    try:
        value = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        value = math.nan
    if not abs(value) < 1e100:
        raise ValueError(f"{quote(text)} is not a number.")
    return value / 100 if text.endswith("%") else value


def _label(text: str, level: Level, order: Sequence[str]) -> Any:
    if not text:
        return None
    if order:
        if text not in order:
            raise ValueError(f"{quote(text)} is not among the labels given in --order.")
        return order.index(text)
    if level == "nominal":
        return text
    if level == "set":
        try:
            choices = orjson.loads(text) if text.startswith("[") else text.split("|")
        except orjson.JSONDecodeError:
            raise ValueError(f'{quote(text)} is not a list such as ["a", "b"] or a|b.') from None
        return frozenset(as_text(choice).strip() for choice in choices)
    try:
        return _number(text)
    except ValueError as error:
        raise ValueError(f"{error} Rank labels that are words with --order.") from None


def read_votes(
    file: Path, mapping: Mapping[str, str], level: Level = "nominal", order: Sequence[str] = ()
) -> Votes:
    """Rows of item, annotator and label. An empty label is a vote that was not given."""
    items, annotators, labels = [], [], []
    known: dict[str, Any] = {}
    names = ("item", "annotator", "label")
    for row, cells in read_columns(file, names, may_be_empty=["label"], mapping=mapping):
        text = cells["label"]
        if text not in known:
            try:
                known[text] = _label(text, level, order)
            except ValueError as error:
                raise row.error(str(error), mapping.get("label", "label")) from None
        if (label := known[text]) is not None:
            items.append(cells["item"])
            annotators.append(cells["annotator"])
            labels.append(label)
    votes = Votes.of(items, annotators, labels)
    if repeats := len(items) - len(votes):
        click.echo(
            f"An annotator voted again on an item in {repeats:,} rows. The last vote counts.",
            err=True,
        )
    return votes


def read_predictions(
    file: Path, mapping: Mapping[str, str]
) -> tuple[list[float], list[float], list[str] | None]:
    """Predictions, labels with NaN where there is none, and clusters if a column is mapped."""
    names = ["predicted", "label", *(["cluster"] if mapping.get("cluster") else [])]
    numbers: dict[str, list[float]] = {"predicted": [], "label": []}
    clusters = []
    for row, cells in read_columns(file, names, may_be_empty=["label"], mapping=mapping):
        for name, column in numbers.items():
            try:
                value = _number(cells[name])
                if name == "label" and value not in (0, 1, None):
                    raise ValueError(f"must be 0, 1 or empty, not {quote(cells[name])}.")
                if name == "predicted" and (value is None or not 0 <= value <= 1):
                    raise ValueError(f"must be from 0 to 1, not {quote(cells[name])}.")
            except ValueError as error:
                raise row.error(str(error), mapping.get(name, name)) from None
            column.append(math.nan if value is None else value)
        clusters.append(cells.get("cluster", ""))
    return numbers["predicted"], numbers["label"], clusters if "cluster" in names else None
