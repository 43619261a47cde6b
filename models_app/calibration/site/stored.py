"""A finished run's folder, kept as one zip in the site's storage, which every worker can reach."""

import json
import shutil
import tempfile
import uuid
import zipfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from analysis.errors import InputError
from annotation.models import Study
from annotation.storage import save_whole, study_folder
from models_app.bots import protocol
from models_app.bots.loading import load_bot
from models_app.models import Endpoint, Run

KINDS = {"calibration": "Calibrator", "control": "Controlled bot"}


def training_runs(study: Study) -> QuerySet[Run]:
    return study.runs.filter(kind__in=KINDS, finished_at__isnull=False).order_by("-pk")


def store(study: Study, folder: Path) -> str:
    with Path(shutil.make_archive(str(folder), "zip", folder)).open("rb") as archive:
        name = f"{study_folder(study.pk)}training/{uuid.uuid4().hex}.zip"
        return save_whole(name, archive)


def tested_rows(run: Run) -> list[dict[str, Any]]:
    with default_storage.open(run.results["file"]) as file, zipfile.ZipFile(file) as archive:
        return [json.loads(line) for line in archive.read(f"{run.kind}-test.jsonl").splitlines()]


def endpoint_of(run: Run) -> Endpoint | None:
    """The server that it was trained on, at whatever address that has now."""
    if not (address := run.settings.get("base_url")):
        return None
    same = Endpoint.objects.filter(pk=run.settings.get("endpoint"))
    if not (
        endpoint := same.first()
        or Endpoint.objects.filter(base_url=address, call__isnull=True).first()
    ):
        raise InputError(f"This bot ran on {address}, which is no longer a registered server.")
    return endpoint


def load_trained(run_id: int) -> protocol.Bot:
    """For workers and commands: it may import torch."""
    run = Run.objects.filter(pk=run_id, kind__in=KINDS).first()
    if run is None:
        raise InputError("This run has been deleted.")
    folder = settings.SAYSO_HOME / "cache" / "training" / Path(run.results["file"]).stem
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=folder.parent) as aside,
            default_storage.open(run.results["file"]) as file,
        ):
            zipfile.ZipFile(file).extractall(Path(aside, "run"))
            if not folder.is_dir():  # Another worker may have been quicker.
                Path(aside, "run").rename(folder)
    folder.touch()
    endpoint = endpoint_of(run)
    return load_bot(f"hf:{folder}", **(endpoint.options() if endpoint else {}))
