"""Sets an installation up on first use, and checks cheaply afterwards that it still is."""

import gc
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection
from filelock import FileLock

from analysis.errors import InputError
from sayso.systems import require_supported_system

SETUP_LOCK = int.from_bytes(b"sayso")
# What the packages behind STATICFILES_DIRS carry that no page asks for.
UNUSED_STATIC = ["*.map", "datasets", "templates", "widgetbundle.js", "redoc", "*-es-bundle*"]


def start_django() -> None:
    require_supported_system()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sayso.settings")
    # Work on a large study holds hundreds of thousands of rows. By default the collector would
    # walk them, and all of Django, again and again.
    gc.set_threshold(10_000)
    django.setup()
    gc.freeze()


def prepare_database() -> None:
    """Creates or upgrades the tables. Safe when many processes start at once."""
    # SQLite's switch to WAL fails at once, without waiting, if another process is making it.
    with FileLock(settings.SAYSO_HOME / "setup.lock"):
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise InputError(f"Cannot open the database: {error}") from error
        if _migrations_on_disk() - _migrations_applied():
            with _only_machine():
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _migrations_on_disk() -> set[tuple[str, str]]:
    return {
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path).glob("migrations/[0-9]*.py")
    }


def _migrations_applied() -> set[tuple[str, str]]:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT app, name FROM django_migrations")
            return set(cursor.fetchall())
    except DatabaseError:
        return set()


@contextmanager
def _only_machine() -> Iterator[None]:
    """Keeps out the other machines that share this PostgreSQL database."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [SETUP_LOCK])


def collect_static() -> None:
    """Gathers and compresses the static files, if any has changed since the last time."""
    if settings.STATIC_ROOT is None:
        return
    root = Path(settings.STATIC_ROOT)
    sources = sorted(
        (storage.path(name), storage.size(name), storage.get_modified_time(name).timestamp())
        for finder in finders.get_finders()
        for name, storage in finder.list(UNUSED_STATIC)
    )
    fingerprint = hashlib.sha256(repr(sources).encode()).hexdigest()
    stamp = root / f".{fingerprint}"
    with FileLock(root.with_suffix(".lock")):
        if not stamp.exists():
            shutil.rmtree(root, ignore_errors=True)
            call_command("collectstatic", interactive=False, verbosity=0, ignore=UNUSED_STATIC)
            stamp.touch()
