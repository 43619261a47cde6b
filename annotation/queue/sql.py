"""Runs SQL that SQLite and PostgreSQL both understand."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import orjson
from django.db import connection


def rows(sql: str, params: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall()) if cursor.description else []


def run_many(sql: str, params: Sequence[Sequence[Any]]) -> None:
    if len(params) == 1:
        rows(sql, params[0])
    elif params:
        with connection.cursor() as cursor:
            cursor.executemany(sql, params)


def marks(values: Sequence[Any]) -> str:
    """The placeholders of an IN list."""
    return ", ".join(["%s"] * len(values))


def locking() -> str:
    """Ends a SELECT that locks its rows. A SQLite transaction has locked the whole file."""
    return "FOR NO KEY UPDATE" if connection.vendor == "postgresql" else ""


def moment(value: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(value)


def json(value: Any) -> str | None:
    return None if value is None else orjson.dumps(value).decode()
