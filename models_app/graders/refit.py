"""Graders fitted to people's labels."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from analysis.errors import InputError
from analysis.progress import Progress, silent
from models_app.graders.answered import Answered
from models_app.graders.confidence.encoder import fine_tune
from models_app.graders.confidence.grader import refit_confidence
from models_app.graders.correctness.grader import refit_correctness
from models_app.graders.grade import Graders
from models_app.graders.models import DEFAULT_MODELS, Models

FEWEST_LABELS = 30


@dataclass(frozen=True)
class Labelled:
    """None stands for a tie."""

    answered: Answered
    cluster: str
    correct: bool | None
    tone: str | None


def fold_of(cluster: str, folds: int) -> int:
    """Cross-fitting grades each fold by graders that saw no label from it."""
    return int.from_bytes(hashlib.blake2b(cluster.encode(), digest_size=4).digest()) % folds


def check_labels(labelled: Sequence[Labelled], encoder: str | None) -> None:
    if len(labelled) < FEWEST_LABELS:
        raise InputError(
            f"Refitting needs at least {FEWEST_LABELS} items with people’s labels, "
            f"and there are {len(labelled)}."
        )
    tones = {row.tone for row in labelled} - {None}
    if encoder and len(tones) < 2:
        raise InputError("All labelled answers have one tone, so an encoder has nothing to learn.")
    if len(tones) < 2 and len({row.correct for row in labelled} - {None}) < 2:
        raise InputError("All labelled answers are of one class, so there is nothing to learn.")


def refit(
    labelled: Sequence[Labelled],
    encoder: str | None = None,
    progress: Progress = silent,
    models: Models = DEFAULT_MODELS,
) -> Graders:
    """A grader whose labels are all of one class stays as shipped."""
    graders = Graders.reading_with(models)
    judged = [row for row in labelled if row.correct is not None and row.answered.gold_answers]
    if len({row.correct for row in judged}) > 1:
        labels = [bool(row.correct) for row in judged]
        fitted = refit_correctness([row.answered for row in judged], labels, models, progress)
        graders = replace(graders, correctness=fitted)
    answers = [row.answered for row in labelled if row.tone]
    tones = [row.tone for row in labelled if row.tone]
    if len(set(tones)) < 2:
        return graders
    if encoder:
        return replace(graders, confidence=fine_tune(answers, tones, encoder, progress))
    return replace(graders, confidence=refit_confidence(answers, tones, models.embedder))
