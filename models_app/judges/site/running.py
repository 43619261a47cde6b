"""Grades a study's items into a run's predictions. Every step can be taken again after a crash."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from analysis.progress import Progress, silent
from annotation.models import Item, Study
from models_app.graders.answered import Answered
from models_app.graders.grade import BATCH, SHIPPED, Graders, grade, shipped_revision
from models_app.graders.refit import Labelled, check_labels, fold_of, refit
from models_app.graders.rules import RULES
from models_app.graders.saved import save_graders
from models_app.graders.verdicts import verdict_of
from models_app.judges.site.labels import MOST_LABELS, correct_in, labelled_items
from models_app.judges.site.methods import FOLDS, METHODS
from models_app.models import Prediction, Run

FIXED = {"default": SHIPPED, "paper": RULES}


def grade_new_items(study: Study, progress: Progress = silent) -> Run:
    """The study's present grading, brought up to date unless that would take votes or a bot."""
    run = Run.objects.finished(study, "grading").first()
    if run and run.settings["method"] not in FIXED:
        return run
    if run is None or run.revision != shipped_revision():
        method = run.settings["method"] if run else "default"
        run = study.runs.filter(
            kind="grading", job=None, finished_at=None, settings__method=method
        ).first() or Run.objects.create(
            study=study,
            kind="grading",
            model=METHODS[method][0],
            revision=shipped_revision(),
            settings={"method": method},
        )
    if predict(run, FIXED[run.settings["method"]], ungraded(run), progress) or not run.finished_at:
        finish(run)
    return run


def ungraded(run: Run) -> QuerySet[Item]:
    graded = Prediction.objects.filter(run=run, item=OuterRef("pk"))
    return Item.objects.filter(~Exists(graded), study_id=run.study_id, kind=Item.Kind.ITEM)


def predict(
    run: Run,
    graders: Graders,
    items: QuerySet[Item],
    progress: Progress,
    fold: int | None = None,
    size: int = BATCH,
) -> int:
    """Stores a prediction for each of the items, or for those in one fold. Returns how many."""
    total, seen, stored = items.count(), 0, 0
    for batch in _batches(items, size):
        seen += len(batch)
        if fold is not None:
            batch = [item for item in batch if fold_of(item.cluster, run.settings["folds"]) == fold]
        grades = grade([Answered.of(item.data) for item in batch], graders)
        rows = [
            Prediction.of(run, item.pk, verdict_of(each.as_json()))
            for item, each in zip(batch, grades, strict=True)
        ]
        Prediction.objects.bulk_create(rows, ignore_conflicts=True)
        stored += len(rows)
        progress(seen, total, "Grading")
    return stored


def read_labels(study: Study, encoder: str | None) -> list[Labelled]:
    rows = labelled_items(study).values_list("data", "cluster", "label")[:MOST_LABELS]
    labelled = [
        Labelled(Answered.of(data), cluster, correct_in(label), label.get("confidence"))
        for data, cluster, label in rows
        if label
    ]
    check_labels(labelled, encoder)
    return labelled


def cross_fit(run: Run, labelled: list[Labelled], progress: Progress) -> None:
    """No item is graded by a model that saw a label of its question.

    Unlabelled items too take their fold's model, so that the errors seen on the labelled ones
    are those made on the rest. A figure that people's labels correct relies on this.
    """
    folds, encoder = FOLDS[run.settings["method"]], run.settings.get("encoder")

    def part(number: int, start: int, stage: str) -> Progress:
        return lambda done, total, _: progress(
            100 * number + start + 50 * done // max(total, 1), 100 * folds + 50, stage
        )

    stage = "Fitting and grading"
    for fold in range(folds):
        clusters = ungraded(run).values_list("cluster", flat=True).iterator()
        if fold in {fold_of(cluster, folds) for cluster in clusters}:
            others = [row for row in labelled if fold_of(row.cluster, folds) != fold]
            graders = refit(others, encoder, part(fold, 0, stage))
            predict(run, graders, ungraded(run), part(fold, 50, stage), fold)
    run.results["file"] = _store(run, refit(labelled, encoder, part(folds, 0, stage)))


def finish(run: Run) -> None:
    run.results["graded"] = run.predictions.count()
    if not run.finished_at:
        run.task, run.finished_at = "confidence", timezone.now()
        run.in_use_since = run.finished_at
    run.save()
    run.study.touch()


def _batches(items: QuerySet[Item], size: int) -> Iterator[list[Item]]:
    last = 0
    while batch := list(items.filter(pk__gt=last).only("cluster", "data").order_by("pk")[:size]):
        last = batch[-1].pk
        yield batch


def _store(run: Run, graders: Graders) -> str:
    name = f"studies/{run.study_id}/graders/{run.pk}.zip"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "grader")
        folder.mkdir()
        save_graders(graders, folder)
        with Path(shutil.make_archive(str(folder), "zip", folder)).open("rb") as archive:
            default_storage.delete(name)
            return default_storage.save(name, File(archive))
