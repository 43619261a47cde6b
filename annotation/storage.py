"""A study's files, in Django's storage: a folder, or a bucket that workers can reach."""

from collections.abc import Iterator
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage


def study_folder(study_id: int) -> str:
    """What is stored under this goes when the study is deleted."""
    return f"studies/{study_id}/"


def save_whole(name: str, content: "IO[bytes] | File[bytes]") -> str:
    """Stores a file in the place of any of that name. A write that fails leaves no part of it."""
    default_storage.delete(name)
    try:
        return default_storage.save(name, content if isinstance(content, File) else File(content))
    except BaseException:
        default_storage.delete(name)
        raise


def walk(folder: str = "") -> Iterator[str]:
    """Every name under a folder, then its own. A folder's name ends in a slash."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(files))
    for name in sorted(folders):
        yield from walk(f"{folder}{name}/")
    yield folder


def stored_files(folder: str = "") -> Iterator[str]:
    return (name for name in walk(folder) if name and not name.endswith("/"))
