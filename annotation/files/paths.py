"""JMESPath into a row: for `--map`, and for the formats that are described as data."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from annotation.files.cells import parse_cell
from annotation.files.names import fold, list_names
from annotation.files.rows import Row, quote


@lru_cache(maxsize=256)
def is_path(text: str) -> bool:
    """Whether this could be more than a column's name."""
    with suppress(JMESPathError, ValueError, RecursionError):
        return bool(jmespath.compile(text).parsed["type"] != "field")
    return False


def with_paths(
    rows: Iterator[Row], mapping: Mapping[str, str] | None, *, insist: bool = True
) -> Iterator[Row]:
    """Gives each row a column for each mapped name that it lacks, from the record in the file.

    With `insist`, a path must lead somewhere in some row.
    """
    names = [name for name in (mapping or {}).values() if name]
    return _with_columns(rows, names, insist) if names else rows


def _with_columns(rows: Iterable[Row], names: list[str], insist: bool) -> Iterator[Row]:
    unseen, first = set(filter(is_path, names)), None
    for row in rows:
        first = first or list(row.origin or row.values)
        for name in names:
            if name in row.values or fold(name) in map(fold, row.values):
                unseen.discard(name)
            elif row.origin and name in row.origin:
                row.values[name] = row.origin[name]
                unseen.discard(name)
            elif is_path(name):
                if (value := _follow(name, row)) is not None:
                    unseen.discard(name)
                if value is not None or insist:
                    row.values[name] = value
        yield row
    if first and unseen and insist:
        raise row.error(
            f"no column {quote(min(unseen))}, and as a path it leads nowhere in any row. "
            f"The file has {list_names(first)}."
        )


def _follow(path: str, row: Row) -> Any:
    """A table's cell may spell the JSON that the path leads into."""
    cells = {**row.values, **(row.origin or {})}
    try:
        return jmespath.search(
            path, {k: parse_cell(v) if k in path else v for k, v in cells.items()}
        )
    except (JMESPathError, TypeError, ValueError) as error:
        raise row.error(f"cannot follow the path {quote(path)}: {error!s:.200}") from error
