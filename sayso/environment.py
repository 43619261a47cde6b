"""What the environment says about this installation. docs/settings.md lists every variable."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from filelock import FileLock
from platformdirs import user_data_path

from analysis.errors import InputError


def home() -> Path:
    """The data folder, made on first use and readable by its owner alone."""
    folder = Path(os.environ.get("SAYSO_HOME") or user_data_path("sayso")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"SAYSO_HOME: cannot make {folder}: {error.strerror}.") from error
    return folder


def secret_key(folder: Path) -> str:
    if given := os.environ.get("SAYSO_SECRET_KEY"):
        return given
    path = folder / "secret_key"
    if not path.exists():
        with FileLock(folder / "secret_key.lock"):
            if not path.exists():
                # Renamed into place, so that a process starting beside this one never reads half.
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    return path.read_text().strip()


def public_url() -> SplitResult | None:
    given = os.environ.get("SAYSO_URL", "").strip().rstrip("/")
    if not given:
        return None
    url = urlsplit(given.lower())
    if url.scheme not in ("http", "https") or not url.hostname or url.path:
        raise InputError(
            f"SAYSO_URL is {given!r}. Give a scheme and a host with no path, "
            "such as https://sayso.example.org."
        )
    return url


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    if url and not url.startswith(("redis://", "rediss://")):
        raise InputError(
            "REDIS_URL must look like redis://HOST:6379/0, or rediss:// for TLS. "
            "Leave it unset to use the embedded broker."
        )
    return url


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    if not url:
        return sqlite(folder / "sayso.sqlite3")
    if urlsplit(url).scheme not in ("postgres", "postgresql"):
        raise InputError(
            "DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME. "
            "Leave it unset to use SQLite."
        )
    try:
        config: dict[str, Any] = dict(dj_database_url.parse(url, conn_health_checks=True))
    except ValueError:
        # The library's message may quote the password.
        raise InputError(
            "DATABASE_URL cannot be read. Percent-encode special characters in its password."
        ) from None
    config["CONN_MAX_AGE"] = None
    config["OPTIONS"] = {"connect_timeout": 5, "prepare_threshold": 1, **config.get("OPTIONS", {})}
    return config


def sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "sayso.sqlite" if os.name == "posix" else "django.db.backends.sqlite3",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # FULL syncs the log at each commit: an acknowledged vote survives a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            # Taking the write lock at BEGIN lets writers wait their turn instead of failing.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
