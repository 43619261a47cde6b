"""The folder that a run saves: where it may go, and its files."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from analysis.errors import InputError


def check_destination(folder: Path) -> None:
    """Refuse before the work, not after it."""
    nearest = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot save in {folder}: {nearest} is not a folder that can be written.")
    if (folder / "config.json").exists():
        raise InputError(f"{folder} holds a model. Save the run in a folder of its own.")
    if (folder / "adapter").exists() and not (folder / "control-run.json").exists():
        raise InputError(f"{folder} holds an adapter that is not Sayso's. Choose another folder.")


def check_same_bot(folder: Path, bot: str) -> None:
    """A folder answers as one bot, so both of its runs must be of that bot."""
    for run in folder.glob("*-run.json"):
        with reading(run) as earlier:
            if (other := earlier["bot"]["bot"]) != bot:
                raise InputError(f"{folder} holds a run of {other}. Choose another folder.")


def write_json(path: Path, value: Any, indent: int | None = 2) -> None:
    path.write_text(json.dumps(value, indent=indent, allow_nan=False) + "\n")


def write_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


@contextmanager
def reading(path: Path) -> Iterator[Any]:
    """A saved JSON file, and a clear error if what is done with it finds it damaged."""
    try:
        yield json.loads(path.read_text())
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is not Sayso's: {error!r}.") from error
