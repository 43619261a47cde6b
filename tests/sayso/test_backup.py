import errno
import json
import threading
from zipfile import ZipExtFile, ZipFile

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from analysis.errors import InputError
from annotation.models import Study, Vote
from annotation.storage import save_whole
from jobs.actions import start
from sayso.backup import reading, writing
from sayso.backup.format import tables
from sayso.backup.reading import restore
from sayso.backup.writing import back_up
from tests.factories import RIGHT, WRONG, Voter, give_votes, make_study, make_user
from tests.jobs.work import count

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    return {
        table: list(model._base_manager.order_by("pk").values())
        for table, model in tables(apps).items()
    }


@pytest.fixture
def study(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    study = make_study(items=12, pay_per_vote="0.0125", description="Tab\t, \\N and 🦜")
    study.items.update(extra={"id": 10**20 + 1, "ratio": 0.1, "none": None})
    give_votes(study, "i0", RIGHT, WRONG, RIGHT)
    make_user(study=study)
    return study


def test_a_backup_restores_every_row_and_file_and_work_goes_on(study, tmp_path):
    voter = Voter(study)
    first, *held = voter.ids()
    voter.vote(first, seconds=1.5)
    default_storage.save("models/a/weights.bin", ContentFile(b"\0\xff"))
    before = everything()
    back_up(tmp_path / "backup")
    assert (tmp_path / "backup").stat().st_mode & 0o077 == 0

    study.delete()
    make_study("later")
    default_storage.delete("models/a/weights.bin")
    default_storage.save("later.txt", ContentFile(b""))
    restore(tmp_path / "backup")
    assert everything() == before
    assert not default_storage.exists("later.txt")
    with default_storage.open("models/a/weights.bin") as file:
        assert file.read() == b"\0\xff"
    assert voter.ids() == held
    assert len(voter.vote_on_all()) == 10


def test_a_vote_during_a_backup_is_taken_and_left_out_whole(study, tmp_path, monkeypatch):
    voter, rows = Voter(study), writing._rows

    def vote():
        voter.vote_on_all()
        connection.close()

    def rows_while_somebody_votes(model):
        if model is Vote:
            thread = threading.Thread(target=vote)
            thread.start(), thread.join()
        return rows(model)

    monkeypatch.setattr(writing, "_rows", rows_while_somebody_votes)
    back_up(tmp_path / "backup")
    assert Vote.objects.count() == 3 + 11
    with ZipFile(tmp_path / "backup") as archive:
        assert archive.read("tables/annotation_vote.jsonl").count(b"\n") == 3


def test_a_backup_overwrites_only_a_backup(study, tmp_path):
    (tmp_path / "votes.csv").write_text("precious")
    with pytest.raises(InputError, match="not an earlier backup"):
        back_up(tmp_path / "votes.csv")
    assert back_up(tmp_path / "backup")["tables"] == back_up(tmp_path / "backup")["tables"]


def test_unfinished_jobs_come_back_stopped(study, tmp_path):
    job = start(count, {}, title="Count")
    back_up(tmp_path / "backup")
    restore(tmp_path / "backup")
    job.refresh_from_db()
    assert job.resumable


def test_a_bad_backup_is_refused_and_changes_nothing(study, tmp_path):
    good, bad = tmp_path / "good", tmp_path / "bad"
    manifest = back_up(good)
    make_study("later")
    before = everything()
    later = manifest | {"migrations": [*manifest["migrations"], ["annotation", "9999_later"]]}
    for changes, message in [
        ({"manifest.json": json.dumps(later)}, "a later release"),
        ({"files/../outside": ""}, "path traversal"),
        ({"tables/annotation_vote.jsonl": ""}, "0 of its 3 rows"),
    ]:
        with ZipFile(good) as source, ZipFile(bad, "w") as target:
            for name, data in ({n: source.read(n) for n in source.namelist()} | changes).items():
                target.writestr(name, data)
        with pytest.raises(InputError, match=message):
            restore(bad)
    bad.write_bytes(good.read_bytes()[:-100])
    with pytest.raises(InputError, match="not a whole Sayso backup"):
        restore(bad)
    assert everything() == before


def test_the_commands_move_a_study_between_installations(study, run_sayso, tmp_path):
    """From the database under test to SQLite, and back."""
    other = {"SAYSO_HOME": str(tmp_path / "other"), "DATABASE_URL": ""}
    before = everything()
    back_up(tmp_path / "there")
    assert run_sayso("restore", tmp_path / "there", **other).returncode == 0
    assert run_sayso("backup", tmp_path / "back", **other).returncode == 0
    refused = run_sayso("restore", tmp_path / "back")
    assert (refused.returncode, "--replace" in refused.stderr) == (2, True)
    Study.objects.all().delete()
    restore(tmp_path / "back")
    assert everything() == before


def test_a_restore_that_cannot_store_a_file_changes_nothing(study, tmp_path, monkeypatch):
    def store(text):
        for name in ("a", "b"):
            save_whole(name, ContentFile(text))

    def full_at_b(name, content):
        if name == "b" and isinstance(content, ZipExtFile):
            raise OSError(errno.ENOSPC, "No space left on device")
        return save_whole(name, content)

    store(b"then")
    back_up(tmp_path / "backup")
    store(b"now")
    make_study("later")
    before = everything()
    monkeypatch.setattr(reading, "save_whole", full_at_b)
    with pytest.raises(InputError, match="Cannot write to the disk: No space left"):
        restore(tmp_path / "backup")
    assert everything() == before
    assert [path.read_bytes() for path in (tmp_path / "files").iterdir()] == [b"now", b"now"]
