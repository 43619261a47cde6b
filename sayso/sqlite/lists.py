"""Lets a query on SQLite hold a list of any length, as it may on PostgreSQL.

SQLite takes 32,766 parameters by default, so a long list goes in as one JSON array. It also nests
at most 1,000 conditions, and Django prefetches a foreign key with an OR for each row.
"""

import json
from typing import Any

from django.db.models.fields.tuple_lookups import TupleIn
from django.db.models.lookups import In

LONG = 500

Sql = tuple[str, list[Any]]


def _in(lookup: Any, compiler: Any, connection: Any) -> Sql:
    if lookup.rhs_is_direct_value() and len(lookup.rhs) > LONG:
        marks, values = lookup.process_rhs(compiler, connection)
        plain = all(isinstance(value, int | str) for value in values)
        if plain and marks == f"({', '.join(['%s'] * len(values))})":
            column, params = lookup.process_lhs(compiler, connection)
            return f"{column} IN (SELECT value FROM json_each(%s))", [*params, json.dumps(values)]
    compiled: Sql = lookup.as_sql(compiler, connection)
    return compiled


def _tuple_in(lookup: Any, compiler: Any, connection: Any) -> Sql:
    if lookup.rhs_is_direct_value() and len(lookup.lhs) == 1:
        (column,) = lookup.lhs
        return _in(In(column, [value for (value,) in lookup.rhs]), compiler, connection)
    compiled: Sql = lookup.as_sql(compiler, connection)
    return compiled


def allow_long_lists() -> None:
    """Django compiles a lookup by its method `as_VENDOR`, where it has one."""
    In.as_sqlite = _in  # type: ignore[attr-defined]
    TupleIn.as_sqlite = _tuple_in  # type: ignore[attr-defined]
