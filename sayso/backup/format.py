"""Format 1 is a zip file.

    manifest.json        the format, the migrations applied, and each table's columns and row count
    tables/NAME.jsonl    one JSON array for each row. A JSON column is kept as its text
    files/...            everything in the file storage

The manifest names the migrations, so a later release rebuilds the tables as they were, fills them
and migrates forward. The format itself need not change when the tables do.
"""

from typing import Any

from django.apps.registry import Apps
from django.db.models import Field, Model

FORMAT = 1
MANIFEST = "manifest.json"
FILES = "files/"
# Which processes are alive, and the replies to recent forms, are true of one moment only.
NOT_KEPT = {"jobs_worker", "presses_press"}


def member(table: str) -> str:
    return f"tables/{table}.jsonl"


def tables(registry: Apps) -> dict[str, type[Model]]:
    return {
        model._meta.db_table: model
        for model in registry.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model._meta.db_table not in NOT_KEPT
    }


def columns(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    fields = model._meta.local_concrete_fields
    return {str(field.column): field for field in fields if not field.generated}
