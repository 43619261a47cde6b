"""Refitted graders as a folder: grader.json, and encoder/ for a fine-tuned one. Never pickle."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.errors import InputError
from models_app.graders.answered import Answered
from models_app.graders.confidence.encoder import EncoderGrader, load_encoder
from models_app.graders.confidence.grader import ConfidenceGrader
from models_app.graders.correctness.grader import CorrectnessGrader
from models_app.graders.grade import Graders, grade, shipped_revision
from models_app.graders.models import Models

RELEASE_0_1 = "e55ff3d11249"
"""Its corrections rest on features and phrases that the graders still have."""


def save_graders(graders: Graders, folder: Path) -> None:
    corrections = {
        "shipped": shipped_revision(),
        "models": graders.models.others,
        "correctness": getattr(graders.correctness, "correction", ()),
        "confidence": getattr(graders.confidence, "correction", {}),
    }
    (folder / "grader.json").write_text(json.dumps(corrections), encoding="utf-8")
    if isinstance(graders.confidence, EncoderGrader):
        graders.confidence.save(folder / "encoder")


def load_graders(folder: Path) -> Graders:
    try:
        saved = json.loads((folder / "grader.json").read_text(encoding="utf-8"))
        shipped = saved["shipped"]
        models = Models.named(**saved.get("models", {}))
        correctness = CorrectnessGrader(np.array(saved["correctness"], float).tolist(), models)
        graders = Graders(
            correctness, ConfidenceGrader(dict(saved["confidence"]), models.embedder), models
        )
        grade([Answered("Where is it?", ["Oslo"], "Oslo.")], graders)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"{folder} is not a saved grader. Name the unzipped folder that holds grader.json."
        ) from error
    if shipped not in (shipped_revision(), RELEASE_0_1):
        raise InputError(f"{folder} corrects another release’s graders. Refit it with this one.")
    if (folder / "encoder").is_dir():
        return replace(graders, confidence=load_encoder(str(folder / "encoder")))
    return graders
