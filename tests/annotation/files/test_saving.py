from contextlib import suppress
from pathlib import Path

import pytest

from annotation.files.saving import WriteError, whole_file, whole_folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def test_a_file_is_replaced_only_when_whole_and_keeps_its_mode(tmp_path):
    path = tmp_path / ("long" * 63)
    path.write_text("old")
    path.chmod(0o640)
    with pytest.raises(ConnectionError), whole_file(path) as file:
        file.write(b"half")
        raise ConnectionError("Not this file’s fault, so not reported as one.")
    assert contents(tmp_path) == {path.name: "old"}
    with whole_file(path) as file:
        file.write(b"new")
    assert (contents(tmp_path), path.stat().st_mode & 0o777) == ({path.name: "new"}, 0o640)


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    for saving in (whole_file, whole_folder):
        refusal = pytest.raises(WriteError, match=r"Cannot write .*file/x: Not a directory\.")
        with refusal, saving(tmp_path / "file" / "x"):
            pass


def test_a_new_folder_appears_whole_or_not_at_all(tmp_path):
    with pytest.raises(KeyboardInterrupt), whole_folder(tmp_path / "a" / "b") as draft:
        (draft / "half").touch()
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("stop_at", [1, 2, 3, 4, None])
def test_a_folders_entries_are_replaced_together(tmp_path, monkeypatch, stop_at):
    for name in "abc":
        (tmp_path / name).write_text("old")
    rename, calls = Path.rename, []

    def interrupted(path, target):
        calls.append(path)
        if len(calls) == stop_at:
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with suppress(KeyboardInterrupt), whole_folder(tmp_path) as draft:
        for name in "ab":
            (draft / name).write_text("new")
    now = "old" if stop_at else "new"
    assert contents(tmp_path) == {"a": now, "b": now, "c": "old"}
