"""Python's tables as the files that Sayso reads, and Sayso's JSON Lines as DataFrames."""

import os
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np
import orjson
import pandas as pd

from sayso.client.errors import Error

Place: TypeAlias = str | os.PathLike[str]
Rows: TypeAlias = Iterable[Mapping[str, Any]] | pd.DataFrame | Place
"""Dicts, a DataFrame, or the path of a file in any format that Sayso imports."""


@contextmanager
def as_file(rows: Rows, name: str = "rows") -> Iterator[Path]:
    """Messages call the rows by `name`, and count them from 1."""
    if isinstance(rows, str | os.PathLike):
        if not os.path.isfile(path := Path(rows).expanduser()):  # noqa: PTH113 (for any name)
            raise Error(f"There is no file {os.fspath(rows)!r:.200}.")
        yield path
        return
    with TemporaryDirectory(prefix="sayso-") as folder:
        with (path := Path(folder, f"{name}.jsonl")).open("wb") as file:
            for number, row in enumerate(_records(rows), 1):
                place = f"{path.name}, row {number}"
                if not isinstance(row, Mapping):
                    raise Error(f"{place}: give a dict of columns, not {type(row).__name__}.")
                file.write(encoded(row, place) + b"\n")
            if not file.tell():
                raise Error(f"No {name} were given.")
        try:
            yield path
        except Error as error:
            raise Error(str(error).replace(str(path), path.name), error.status) from None


def encoded(value: object, place: str = "An option") -> bytes:
    """As JSON. Whatever stands for a missing value is null, and a date is in ISO 8601."""
    try:
        return orjson.dumps(value, _plain, orjson.OPT_NON_STR_KEYS)
    except TypeError as error:
        raise Error(f"{place} cannot be stored: {error.__cause__ or error}.") from None


def pairs(mapping: Mapping[str, str]) -> list[str]:
    """The option `map`, as a command or the API takes it."""
    if not isinstance(mapping, Mapping):
        raise Error('map is a dict from a field to its column, as in {"answer": "reply"}.')
    return [f"{field}={column}" for field, column in mapping.items()]


def frame_of(lines: Iterable[bytes]) -> pd.DataFrame:
    """Ids stay texts and lists stay lists, which `pandas.read_json` does not promise."""
    return pd.DataFrame([orjson.loads(line) for line in lines])


def aligned(result: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """A result with a row for each row of a DataFrame takes its index, and keeps its dates."""
    if not isinstance(rows, pd.DataFrame) or len(rows) != len(result):
        return result
    for name in rows.select_dtypes(["datetime", "datetimetz"]).columns.intersection(result.columns):
        result[name] = rows[name].array
    return result.drop(columns=_index_columns(rows), errors="ignore").set_axis(rows.index)


def _records(rows: Any) -> Iterable[Any]:
    if hasattr(rows, "to_pandas"):  # Polars, Arrow and Hugging Face tables.
        rows = rows.to_pandas()
    if isinstance(rows, pd.DataFrame):
        return _rows_of(rows)
    if isinstance(rows, Mapping) or not isinstance(rows, Iterable):
        raise Error(f"Give a list of dicts, a DataFrame or a path, not {type(rows).__name__}.")
    return rows


def _rows_of(frame: pd.DataFrame) -> Iterator[dict[Any, Any]]:
    if frame.columns.has_duplicates:
        raise Error(f"Two columns are named {frame.columns[frame.columns.duplicated()][0]!r}.")
    if named := _index_columns(frame):
        frame = frame.reset_index(named)
    # One gap turns a column of whole numbers into floats, and the id 7 into 7.0.
    gapped = [name for name, column in frame.select_dtypes("float64").items() if column.hasnans]
    whole = {name: frame[name].convert_dtypes() for name in gapped}
    columns = [whole.get(name, frame[name]).array for name in frame.columns]
    return (dict(zip(frame.columns, cells, strict=True)) for cells in zip(*columns, strict=True))


def _index_columns(frame: pd.DataFrame) -> list[Any]:
    """An index with a name, as after `set_index("id")`, is data."""
    return [name for name in frame.index.names if name is not None and name not in frame.columns]


def _plain(value: Any) -> Any:
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, np.datetime64):
        return pd.Timestamp(value)
    if isinstance(value, np.floating | Decimal):
        return float(str(value))  # A float32 of 0.1 stays 0.1.
    if isinstance(value, timedelta | np.timedelta64):
        return pd.Timedelta(value).total_seconds()
    if isinstance(value, np.generic) and not isinstance(value, bytes):
        return value.item()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, np.ndarray | pd.Series | tuple):
        return list(value)
    if isinstance(value, Set):
        return sorted(value, key=str)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, PurePath | pd.Period | pd.Interval):
        return str(value)
    raise TypeError(f"{type(value).__name__} is not text, a number, a date, a list or a dict")
