"""Runs of every kind and an audit, as release 0.1 made them, open with the same figures."""

import json
from pathlib import Path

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
