"""Restores a backup in one transaction: a damaged or unsuitable file changes nothing."""

import json
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import orjson
import psycopg
from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import CharField, Field, IntegerField, JSONField, Model, TextField

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.files.saving import failed_write
from annotation.files.writing import batched
from annotation.storage import save_whole, stored_files
from jobs.actions import stop_all
from sayso.backup.format import FILES, FORMAT, MANIFEST, columns, member, tables

DAMAGED = (BadZipFile, zlib.error, EOFError, KeyError, json.JSONDecodeError, ValidationError)
REFUSED = (IntegrityError, DataError, psycopg.IntegrityError, psycopg.DataError)


def restore(path: Path, progress: Progress = silent) -> dict[str, Any]:
    """Replaces every table and stored file with the backup's, and returns its manifest."""
    try:
        with ZipFile(path) as archive:
            manifest = _manifest(archive, path)
            # SQLite changes tables inside a transaction only if this comes first.
            with (
                _files_put_back_on_failure(_files(archive)),
                connection.constraint_checks_disabled(),
                transaction.atomic(),
            ):
                _restore_tables(archive, manifest, progress)
                # A job that was queued then may have run since, and some pay people.
                stop_all()
                _restore_files(archive)
            for name in set(stored_files()) - set(_files(archive)):
                default_storage.delete(name)
    except (*DAMAGED, SuspiciousFileOperation) as error:
        raise InputError(f"{path} is not a whole Sayso backup: {error}") from error
    except REFUSED as error:
        raise InputError(f"{path} holds a row that this database refuses: {error}") from error
    except OSError as error:
        raise failed_write(error) or InputError(f"Cannot read {path}: {error.strerror}.") from error
    finally:
        ContentType.objects.clear_cache()
    return manifest


def _manifest(archive: ZipFile, path: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
    known = MigrationExecutor(connection).loader.graph.nodes
    if manifest["format"] != FORMAT or any(tuple(m) not in known for m in manifest["migrations"]):
        raise InputError(f"{path} was made by a later release of Sayso. Upgrade, then restore it.")
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} is damaged")
    for name in _files(archive):
        validate_file_name(name, allow_relative_path=True)
    return manifest


def _restore_tables(archive: ZipFile, manifest: dict[str, Any], progress: Progress) -> None:
    progress(0, 0, "Making the tables")
    _drop_tables()
    # Each app's last migration: an earlier target would take its app back again.
    last = dict(sorted(manifest["migrations"]))
    models = tables(MigrationExecutor(connection).migrate(list(last.items())).apps)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
    done, total = 0, sum(table["rows"] for table in manifest["tables"].values())
    for table, model in models.items():
        about = manifest["tables"][table]
        if set(about["columns"]) != set(columns(model)):
            raise BadZipFile(f"its table {table} does not have the columns of its migrations")
        before = done
        with archive.open(member(table)) as lines:
            rows = _rows(lines, model, about["columns"])
            for batch in batched(rows, 5000):
                _insert(table, about["columns"], batch)
                progress(done := done + len(batch), total, "Restoring rows")
        if done - before != about["rows"]:
            raise BadZipFile(f"{table} has {done - before} of its {about['rows']} rows")
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
        _migrate_forward()
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")


def _migrate_forward() -> None:
    def settle(action: str, *_: object) -> None:
        # PostgreSQL alters no table whose rows, written by an earlier migration, await a check.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    executor.migrate(executor.loader.graph.leaf_nodes())
    # Nothing is left to apply, but this makes the permissions of new tables.
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _drop_tables() -> None:
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in (*ours, "django_migrations"):
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")


def _rows(lines: IO[bytes], model: type[Model], names: list[str]) -> Iterator[list[Any]]:
    fields = columns(model)
    readers = [(at, read) for at, name in enumerate(names) if (read := _reader(fields[name]))]
    for line in lines:
        row = orjson.loads(line)
        for at, read in readers:
            if row[at] is not None:
                row[at] = read(row[at])
        yield row


def _reader(field: "Field[Any, Any]") -> Callable[[Any], Any] | None:
    """Turns a stored value into one for this database. None if it is one already."""
    field = getattr(field, "target_field", field)
    if isinstance(field, CharField | TextField | IntegerField | JSONField):
        return None
    prepare = partial(field.get_db_prep_save, connection=transaction.get_connection())
    return lambda value: prepare(field.to_python(value))


def _insert(table: str, names: list[str], rows: list[list[Any]]) -> None:
    quote = connection.ops.quote_name
    target = f"{quote(table)} ({', '.join(map(quote, names))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(
                f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(names))})", rows
            )


def _files(archive: ZipFile) -> list[str]:
    names = (name for name in archive.namelist() if name.startswith(FILES) and name[-1] != "/")
    return [name.removeprefix(FILES) for name in names]


def _restore_files(archive: ZipFile) -> None:
    for name in _files(archive):
        with archive.open(FILES + name) as source:
            save_whole(name, source)


@contextmanager
def _files_put_back_on_failure(names: list[str]) -> Iterator[None]:
    """The storage has no transactions, so the files that may be replaced are copied aside."""
    with TemporaryDirectory(dir=settings.SAYSO_HOME, prefix=".restore-") as scratch:
        copies = {name: Path(scratch, str(at)) for at, name in enumerate(names)}
        for name in filter(default_storage.exists, names):
            with default_storage.open(name) as stored, copies[name].open("wb") as copy:
                shutil.copyfileobj(stored, copy)
        try:
            yield
        except BaseException:
            for name in names:  # All of them first, to make room.
                default_storage.delete(name)
            for name in (name for name in names if copies[name].exists()):
                with copies[name].open("rb") as kept:
                    save_whole(name, kept)
            raise
