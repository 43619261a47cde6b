"""Writes a file or a folder whole or not at all, and says in one way why a write failed."""

import errno
import io
import os
import secrets
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from analysis.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_SQLITE_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY)


class WriteError(InputError):
    def __init__(self, target: object, cause: object) -> None:
        super().__init__(f"Cannot write {target}: {cause}.")


@contextmanager
def writing(target: object) -> Iterator[None]:
    """For a block that does nothing but write `target`."""
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has seen enough, as `head` has, and that is no fault.
    except OSError as error:
        raise WriteError(target, error.strerror or error) from error


def failed_write(error: BaseException | None) -> WriteError | None:
    """The write behind an error, if it is one: of a scratch file, a stored file or SQLite's."""
    while error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            return WriteError(error.filename or "to the disk", error.strerror)
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _SQLITE_NO_ROOM:
            return WriteError("to the disk", f"{error}. It may be full or read-only")
        error = error.__cause__ or error.__context__
    return None


class _Reporting(io.RawIOBase):
    """Tells the failures of this file from those of the work that fills it."""

    def __init__(self, file: IO[bytes], name: object) -> None:
        self.file, self.target = file, name

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        with writing(self.target):
            return self.file.write(data)


@contextmanager
def _reporting(file: IO[bytes], name: object) -> Iterator[IO[bytes]]:
    yield _Reporting(file, name)  # type: ignore[misc]
    with writing(name):
        file.flush()


@contextmanager
def standard_output() -> Iterator[IO[bytes]]:
    try:
        with _reporting(sys.stdout.buffer, "the output") as file:
            yield file
    except WriteError:
        # Python would try what is left in the buffer again as it exits, and complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


@contextmanager
def whole_file(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole and on disk."""
    with writing(path):
        # A device or a pipe is written to, never replaced.
        in_place = path.exists() and not path.is_file()
        target = path if in_place else path.resolve()
        draft = target if in_place else target.with_name(f".sayso-{secrets.token_hex(6)}")
    try:
        with _opened(draft, path, 0o600 if private else 0o666) as file:
            if target.is_file() and not private:
                with writing(path):
                    shutil.copymode(target, draft)
            with _reporting(file, path) as reporting:
                yield reporting
            if not in_place:
                with writing(path):
                    os.fsync(file.fileno())
                    draft.replace(target)
    finally:
        if not in_place and draft.exists():
            draft.unlink()


@contextmanager
def _opened(path: Path, name: Path, mode: int) -> Iterator[IO[bytes]]:
    with writing(name):
        file = open(path, "wb", opener=lambda at, flags: os.open(at, flags, mode))  # noqa: SIM115
    try:
        yield file
    finally:
        with writing(name):
            file.close()


@contextmanager
def whole_folder(folder: Path) -> Iterator[Path]:
    """A folder to write in, whose entries replace their namesakes in `folder` at the end."""
    with writing(folder):
        made = [path for path in (folder, *folder.parents) if not path.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with TemporaryDirectory(dir=folder, prefix=".sayso-") as scratch:
                draft, old = Path(scratch, "new"), Path(scratch, "old")
                draft.mkdir()
                old.mkdir()
                yield draft
                _swap(draft, folder, old)
        except BaseException:
            for path in made:
                path.rmdir()
            raise


def _swap(draft: Path, folder: Path, old: Path) -> None:
    names = [entry.name for entry in draft.iterdir()]
    try:
        for name in names:
            if (folder / name).exists():
                (folder / name).rename(old / name)
            (draft / name).rename(folder / name)
    except BaseException:
        for name in names:
            if not (draft / name).exists():
                (folder / name).rename(draft / name)
            if (old / name).exists():
                (old / name).rename(folder / name)
        raise
