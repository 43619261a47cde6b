"""The columns that `sayso agreement`, `aggregate`, `pick` and `estimate` read."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, islice
from pathlib import Path
from typing import Any

import click
import numpy as np
import orjson

from analysis.distances import Level
from analysis.votes import Votes
from annotation.files.names import all_names, fold, usual
from annotation.files.reading import read_column_lists, read_columns, read_rows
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


def _chance(text: str) -> float:
    value = _number(text)
    if value is None or not 0 <= value <= 1:
        raise ValueError(f"must be from 0 to 1, not {quote(text)}.")
    return value


def _chance_of_picking(text: str) -> float:
    value = _number(text)
    if value is not None and not 1e-9 <= value <= 1:
        raise ValueError(f"must be above 0 and at most 1, not {quote(text)}.")
    return math.nan if value is None else value


def _verdict(text: str) -> float:
    value = _number(text)
    if value not in (0, 1, None):
        raise ValueError(f"must be 0, 1 or empty, not {quote(text)}.")
    return math.nan if value is None else value


def _read(
    file: Path, mapping: Mapping[str, str], parsers: Mapping[str, Callable[[str], Any] | None]
) -> dict[str, list[Any]]:
    """The named columns. Each distinct text is parsed once, and only a bad one's row is sought."""
    names, optional = list(parsers), ["label", "chance", "picked"]
    columns = read_column_lists(file, names, may_be_empty=optional, mapping=mapping)
    for name, parse in parsers.items():
        if parse is None:
            continue
        parsed = {}
        for text in dict.fromkeys(columns[name]):
            try:
                parsed[text] = parse(text)
            except ValueError as error:
                rows = read_columns(file, names, may_be_empty=optional, mapping=mapping)
                row = next(row for row, cells in rows if cells[name] == text)
                raise row.error(str(error), mapping.get(name, name)) from None
        columns[name] = list(map(parsed.__getitem__, columns[name]))
    return columns


def read_votes(
    file: Path, mapping: Mapping[str, str], level: Level = "nominal", order: Sequence[str] = ()
) -> Votes:
    """Rows of item, annotator and label. An empty label is a vote that was not given."""
    label = partial(_label, level=level, order=order)
    read = _read(file, mapping, {"item": None, "annotator": None, "label": label})
    columns = [read["item"], read["annotator"], read["label"]]
    if None in read["label"]:
        given = [label is not None for label in read["label"]]
        columns = [list(compress(column, given)) for column in columns]
    votes = Votes.of(*columns)
    if repeats := len(columns[0]) - len(votes):
        click.echo(
            f"Rows where someone voted again on an item: {repeats:,}. The last vote counts.",
            err=True,
        )
    labels = set(votes.label_names)
    # pandas writes 1 as 1.0 in a column with a gap, so joined files can hold both.
    if twin := next((one for one in votes.label_names if f"{one}.0" in labels), None):
        click.echo(
            f"Labels are text, so {quote(twin)} and {quote(f'{twin}.0')} count as different. "
            "If they are the same, write them alike.",
            err=True,
        )
    return votes


def predicted_rows(file: Path, mapping: Mapping[str, str]) -> Iterator[Mapping[str, Any]]:
    expected = all_names([usual("predicted"), usual("label")], mapping)
    return (row.values for row in read_rows(file, expected))


def _present(file: Path, mapping: Mapping[str, str], *names: str) -> set[str]:
    """Those of these columns that the file has, and that stand for nothing else."""
    taken = set(map(fold, mapping.values()))
    found = set(map(fold, next(predicted_rows(file, mapping)))) - taken
    return {name for name in names if name in mapping or name in found}


def read_predicted(file: Path, mapping: Mapping[str, str]) -> tuple[list[float], list[str] | None]:
    """Predictions, and clusters if there is such a column."""
    clusters = dict.fromkeys(_present(file, mapping, "cluster"))
    read = _read(file, mapping, {"predicted": _chance, **clusters})
    return read["predicted"], read.get("cluster")


def read_predictions(
    file: Path, mapping: Mapping[str, str]
) -> tuple[list[float], list[float], list[str] | None, list[float] | None]:
    """Predictions, labels with NaN where there is none, and any clusters and chances."""
    optional = {"cluster": None, "chance": _chance_of_picking, "picked": _verdict}
    present = {name: optional[name] for name in _present(file, mapping, *optional)}
    if "chance" not in present:
        present.pop("picked", None)
    read = _read(file, mapping, {"predicted": _chance, "label": _verdict, **present})
    labels = np.array(read["label"])
    if "picked" in read and np.isnan(labels).any():
        picked, given = np.array(read["picked"]) == 1, ~np.isnan(labels)
        if others := int((given & ~picked).sum()):
            words = "Labels on rows that were not picked, and so are left out"
            click.echo(f"{words}: {others:,}.", err=True)
        if missing := int((picked & ~given).sum()):
            words = "The interval holds only if they were left out at random"
            click.echo(f"Picked rows without a label: {missing:,}. {words}.", err=True)
        labels[~picked] = np.nan
    if (unknown := np.isnan(read.get("chance", 0)) & ~np.isnan(labels)).any():
        row = next(
            islice(read_columns(file, ["predicted"], mapping=mapping), unknown.argmax(), None)
        )
        raise row[0].error(
            "is empty, although the row has a label.", mapping.get("chance", "chance")
        )
    return read["predicted"], labels.tolist(), read.get("cluster"), read.get("chance")
