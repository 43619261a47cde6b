"""Runs of every kind and an audit, as release 0.1 made them, open with the same figures."""

import json
import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User

from annotation.models import Study
from models_app.models import Run
from sayso.backup.reading import restore
from tests.factories import api_client, signed_in_client

FOLDER = Path(__file__).parent / "stored_backups"


def figures(data, path=()):
    """The value of every estimate, by its place. Intervals have their own tests."""
    if isinstance(data, dict) and "value" in data:
        return {} if data["value"] is None else {path: data["value"]}
    inner = data.items() if isinstance(data, dict) else ()
    inner = enumerate(data) if isinstance(data, list) else inner
    return {at: v for key, each in inner for at, v in figures(each, (*path, key)).items()}


def test_the_figures_are_those_of_release_0_1(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    restore(FOLDER / "0.1-runs.zip")
    admin = User.objects.get()
    api, client = api_client(admin), signed_in_client(admin)
    noted = json.loads((FOLDER / "0.1-runs.json").read_text())
    then = figures(noted)
    now = figures({path: api.get(f"/api/v1/{path}").json() for path in noted})
    assert {path[0] for path in then} >= {path for path in noted if "graded/topics" not in path}
    assert {at: now.get(at) for at in then} == pytest.approx(then)

    assert Run.objects.in_use(Study.objects.get(slug="graded")).settings["method"] == "refit"
    for run in Run.objects.exclude(task="").filter(study__slug__in=("graded", "turns", "sets")):
        page = "grading" if run.task == run.study.task else "topics"
        assert client.get(f"/studies/{run.study.slug}/{page}/{run.pk}/").status_code == 200


OPEN_THE_FOLDER = """
import json, sys
from sayso import startup
startup.start_django()
startup.prepare_database()
from django.contrib.auth.models import User
from django.test.utils import setup_test_environment
from jobs.runner import run_queued
from models_app.models import Run
from tests.factories import api_client, signed_in_client
setup_test_environment()
api, client = api_client(admin := User.objects.get()), signed_in_client(admin)
found = {path: api.get(f"/api/v1/{path}").json() for path in sys.argv[1:]}
trained = Run.objects.filter(kind__in=("calibration", "control")).values_list("pk", flat=True)
pages = [f"/studies/trained/training/{pk}/{end}" for pk in trained for end in ("", "download/")]
found["pages"] = [client.get(page).status_code for page in pages]
found["jobs"] = [job.result.get("message") or job.error for job in run_queued()]
late = Run.objects.filter(study__slug__startswith="late", in_use_since__isnull=False)
found["late"] = sorted(late.values_list("task", "results__graded"))
print(json.dumps(found))
"""


def test_a_data_folder_of_release_0_1_opens_in_place_and_its_jobs_run(tmp_path):
    ZipFile(FOLDER / "0.1-folder.zip").extractall(tmp_path)
    noted = json.loads((FOLDER / "0.1-runs.json").read_text())
    trainings = json.loads((FOLDER / "0.1-folder.json").read_text())
    done = subprocess.run(
        [sys.executable, "-c", OPEN_THE_FOLDER, *noted, *trainings],
        env=os.environ | {"SAYSO_HOME": str(tmp_path)},
        cwd=FOLDER.parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    then, now = figures(noted | trainings), figures(found)
    assert {path[0] for path in then} >= set(trainings)
    assert {at: now.get(at) for at in then} == pytest.approx(then)
    assert found["pages"] == [200] * 4
    assert found["late"] == [["distinct", 1], ["topic", 1]], found["jobs"]
