"""Refitted graders as a folder: grader.json, and encoder/ for a fine-tuned one. Never pickle."""

import json
from pathlib import Path

import numpy as np

from analysis.errors import InputError
from models_app.graders.answered import Answered
from models_app.graders.confidence.encoder import EncoderGrader, load_encoder
from models_app.graders.confidence.grader import ConfidenceGrader
from models_app.graders.correctness.grader import CorrectnessGrader
from models_app.graders.grade import Graders, grade, shipped_revision


def save_graders(graders: Graders, folder: Path) -> None:
    corrections = {
        "shipped": shipped_revision(),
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
        correctness = CorrectnessGrader(np.array(saved["correctness"], float).tolist())
        graders = Graders(correctness, ConfidenceGrader(dict(saved["confidence"])))
        grade([Answered("?", ["a"], "a")], graders)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"{folder} is not a saved grader. Name the unzipped folder that holds grader.json."
        ) from error
    if shipped != shipped_revision():
        raise InputError(f"{folder} corrects another release’s graders. Refit it with this one.")
    if (folder / "encoder").is_dir():
        return Graders(correctness, load_encoder(str(folder / "encoder")))
    return graders
