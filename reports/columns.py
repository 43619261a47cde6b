"""Checks the column that a report is asked to be broken down by."""

from analysis.errors import InputError
from annotation.files.names import list_names
from annotation.files.rows import quote


def require_column(asked: str, names: list[str]) -> None:
    if asked not in names:
        known = f"Use {list_names(names)}." if names else "They have no extra columns."
        raise InputError(f"The items have no column {quote(asked)}. {known}")
