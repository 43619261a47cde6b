"""Saves an export where a command or Python says: a table as a file, a bundle also as a folder."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from zipfile import ZipFile

from annotation.files.console import output
from annotation.files.saving import WriteError, whole_folder

BUNDLE = "bundle"
CARD, CITATION, DATA, GUIDELINES = ENTRIES = ("README.md", "CITATION.cff", "data", "guidelines")


def format_of(table: str, out: Path | None) -> str:
    """The format that a file's ending asks for."""
    suffix = out.suffix.lower().lstrip(".") if out and table != BUNDLE else ""
    return suffix if suffix in ("csv", "xlsx", "parquet") else "jsonl"


def save_export(pieces: Iterable[bytes], table: str, out: Path | None) -> None:
    """Whole or not at all. Without `out`, to standard output."""
    if table != BUNDLE or out is None or str(out) == "-" or out.suffix.lower() == ".zip":
        with output(out) as file:
            file.writelines(pieces)
        return
    # A project's own README.md and data must not be taken for an earlier bundle's.
    if out.is_dir() and {entry.name for entry in out.iterdir()} not in (set(), set(ENTRIES)):
        raise WriteError(out, "the folder holds other files. Name a new one")
    with whole_folder(out) as folder, TemporaryFile() as archive:
        archive.writelines(pieces)
        ZipFile(archive).extractall(folder)
