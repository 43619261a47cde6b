"""Writes a backup from one snapshot of the database, which holds up no vote."""

import json
import shutil
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from io import BufferedWriter
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

import orjson
from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import JSONField, Model, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.duration import duration_string

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.files.saving import whole_file
from annotation.storage import stored_files
from sayso.backup.format import FILES, FORMAT, MANIFEST, columns, member, tables


def back_up(path: Path, progress: Progress = silent) -> dict[str, Any]:
    """Returns the manifest. `path` appears only once the backup is whole and on disk."""
    if path.exists() and path.stat().st_size and not is_zipfile(path):
        raise InputError(f"{path} exists and is not an earlier backup. Choose another name.")
    if path.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise InputError(f"{path} is among the files to be backed up. Choose another folder.")
    # Readable by its owner alone, as a file with password hashes and tokens should be.
    with (
        whole_file(path, private=True) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        return _write(archive, progress)


def _write(archive: ZipFile, progress: Progress) -> dict[str, Any]:
    manifest: dict[str, Any] = {"format": FORMAT, "made_at": timezone.now().isoformat()}
    with _snapshot():
        manifest["migrations"] = sorted(MigrationRecorder(connection).applied_migrations())
        models = tables(apps)
        counts = {table: model._base_manager.count() for table, model in models.items()}
        manifest["tables"] = {
            table: {"columns": list(columns(model)), "rows": counts[table]}
            for table, model in models.items()
        }
        done, total = 0, sum(counts.values())
        for table, model in models.items():
            with (
                archive.open(member(table), "w", force_zip64=True) as raw,
                BufferedWriter(raw) as out,
            ):
                for row in _rows(model):
                    out.write(orjson.dumps(row, _plain, orjson.OPT_APPEND_NEWLINE))
                    if (done := done + 1) % 5000 == 0:
                        progress(done, total, "Saving rows")
    # After the rows, so that every file that they name is already there.
    manifest["files"] = 0
    for name in stored_files():
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as source,
            archive.open(FILES + name, "w", force_zip64=True) as target,
        ):
            shutil.copyfileobj(source, target)
            manifest["files"] += 1
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            # Not atomic(), which would take SQLite's write lock.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def _rows(model: type[Model]) -> Iterator[tuple[Any, ...]]:
    wanted = [
        Cast(field.attname, TextField()) if isinstance(field, JSONField) else field.attname
        for field in columns(model).values()
    ]
    return model._base_manager.order_by("pk").values_list(*wanted).iterator(2000)


def _plain(value: object) -> str:
    """The text that a field's `to_python` reads back."""
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return duration_string(value) if isinstance(value, timedelta) else str(value)
