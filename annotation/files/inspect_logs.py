"""Inspect's `.eval` logs: a ZIP archive with a header, and a JSON file for each sample."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from annotation.files import limits
from annotation.files.records import DECODER, checked_row
from annotation.files.rows import Row
from annotation.files.source import Source, check_size

if sys.version_info >= (3, 14):
    import zipfile
else:  # Inspect compresses with Zstandard.
    from backports.zstd import zipfile

_HEADERS = ("header.json", "_journal/start.json")


def is_log(source: Source) -> bool:
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(source.path) as archive:
        return any(name in _HEADERS for name in archive.namelist())
    return source.suffix == ".eval"


def read_log(source: Source) -> Iterator[Row]:
    try:
        archive = zipfile.ZipFile(source.path)
    except zipfile.BadZipFile as error:
        raise source.error(f"the log is damaged: {error}.") from error
    with archive:
        # A sample that was logged again is there twice, and the later one holds.
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        check_size(source.label, sum(sizes.values()), "unpacks to")

        def read(name: str) -> tuple[Any, str]:
            if sizes[name] > limits.ROW_CHARACTERS:
                raise source.error(
                    f"{name} is over the limit of {limits.ROW_CHARACTERS:,} characters."
                )
            try:
                text = archive.read(name).decode()
                return DECODER.decode(text), text
            except Exception as error:  # Each way of compressing fails with an error of its own.
                raise source.error(f"{name} in the log is damaged: {error!s:.200}.") from error

        header: Any = next((read(name)[0] for name in _HEADERS if name in sizes), {})
        samples = (name for name in sizes if name.startswith("samples/") and name.endswith(".json"))
        for number, name in enumerate(samples, 1):
            row = checked_row(source.label, number, *read(name))
            row.outer = header
            yield row
