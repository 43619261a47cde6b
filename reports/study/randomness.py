"""Whether people's labels may correct a model: only a recorded random sample can."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Bools, Ints
from annotation.models import Annotator, Sample
from models_app.models.runs import Run
from reports.study.data import StudyData

SLACK = 0.05
"""A sample counts as judged although this share of it is not."""

NO_SAMPLE = (
    "The judged items are not a recorded random sample, so they cannot correct the model. "
    "Draw one on the Plan page."
)
PICKED = "The sample was picked by hand, not at random, so it cannot correct the model."
PART_IMPORTED = (
    "Votes were imported for only a part of the sample, and that part may not be random. "
    "The corrected figure appears once the sample is judged."
)
REDRAWN = (
    "The votes so far lean towards the items of an earlier sample, drawn before more were added. "
    "The corrected figure returns once this sample is judged."
)
FITTED = (
    "The model learnt from these same votes without cross-fitting, so they would understate "
    "its mistakes."
)


@dataclass(frozen=True)
class Randomness:
    """`run` is the model's run to correct. `obstacle` says why there can be no correction.

    `picked` marks the judged items that neither the queue's order nor a random sample chose.
    """

    sample: Sample | None
    population: Bools
    run: Run | None
    obstacle: str
    picked: Bools

    def skewed(self, data: StudyData, rows: Ints) -> bool:
        """Whether people's figure on the judged ones may be unlike that of all these rows."""
        judged = data.judged[rows].sum()
        return bool(min(self.picked[rows].sum(), len(rows) - judged) > SLACK * judged)


def randomness_of(data: StudyData, newest: Run | None) -> Randomness:
    sample = data.study.samples.order_by("pk").last()
    importers = data.study.annotators.filter(origin=Annotator.Origin.IMPORT)
    theirs = np.isin(data.vote_annotators, list(importers.values_list("pk", flat=True)))
    imported = data.judged & (data.total(theirs) > 0)
    if sample is None:
        return Randomness(None, np.ones(len(data.ids), dtype=bool), newest, NO_SAMPLE, imported)
    frozen = sample.details.get("runs", {}).get(newest.kind) if newest else None
    run = (frozen and Run.objects.filter(study=data.study, pk=frozen).first()) or newest
    # The queue serves a sample in random order, so any part that it finishes is random too.
    waiting, done = (data.sampled & ~data.judged).sum(), (data.sampled & data.judged).sum()
    redrawn = data.study.samples.exclude(last_item_id=sample.last_item_id).exists()
    obstacle, picked = "", imported & ~data.sampled
    if sample.method != Sample.Method.RANDOM:
        obstacle, picked = PICKED, data.judged
    elif min(waiting, (imported & data.sampled).sum()) > SLACK * done:
        obstacle, picked = PART_IMPORTED, imported
    elif redrawn and waiting > SLACK * done:
        obstacle = REDRAWN
    elif run and run.settings.get("fitted_on_votes") and not run.settings.get("cross_fitted"):
        obstacle = FITTED
    return Randomness(sample, data.ids <= sample.last_item_id, run, obstacle, picked)
