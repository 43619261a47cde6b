"""Which of the judged items stand for all of them, and whether they may correct a model.

That an item is finished says something about it: easy ones need no third vote, awkward ones are
skipped, early batches have had longer, and imported votes are on items that somebody chose. What
says nothing about an item is its `rank`. So people's figures rest on the items up to some rank,
finished or not, and their intervals allow the unfinished ones to fall either way. The queue
serves by rank and a sample is a start of that order, so there are usually few of those.
"""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Bools, Ints
from analysis.estimate import Z
from annotation.models import Sample
from models_app.models.runs import Run
from reports.study.data import StudyData

SLACK = 0.05
"""Imported votes count as complete although this share of the items has none."""

NO_SAMPLE = (
    "The judged items are not a recorded random sample, so they cannot correct the model. "
    "Draw one on the Plan page."
)
PICKED = "The sample was picked by hand, not at random, so it cannot correct the model."
PART_IMPORTED = (
    "Votes were imported for only a part of the sample, and that part may not be random. "
    "The corrected figure appears once the sample is judged."
)
ADDED = (
    "Items were added after the sample was drawn. Draw it again, on the Plan page, to cover "
    "them; the votes so far are kept."
)
FITTED = (
    "The model learnt from these same votes without cross-fitting, so they would understate "
    "its mistakes."
)


@dataclass(frozen=True)
class Reach:
    """A random part of some rows: those that people have `judged`, and those still `waiting`.

    It is `skewed` where it rests on votes that were imported for only some of it.
    """

    judged: Ints
    waiting: Ints
    skewed: bool = False

    @property
    def rows(self) -> Ints:
        return np.concatenate([self.judged, self.waiting])


def reach(data: StudyData, rows: Ints, judged: Bools | None = None) -> Reach:
    """The start of the random order that promises the narrowest interval.

    The choice sees only which items are `judged`, never how.
    """
    judged = data.judged if judged is None else judged
    if judged[rows].all() or not judged[rows].any():
        return Reach(rows[judged[rows]], rows[:0])
    line = rows[np.argsort(data.ranks[rows])]
    ends = np.flatnonzero(judged[line])
    done = np.arange(1, len(ends) + 1)
    # Sampling error counts double, or the cut would fish for a start with few waiting by luck.
    widths = np.minimum(2 * Z / np.sqrt(done) + 1 - done / (ends + 1), 1)
    if data.imported[line[ends]].all():
        # Imports do not follow the order, so it ends with the sample or with the last of them.
        drawn = np.count_nonzero(data.sampled[line[ends]])
        widths[(done != drawn) & (done != len(ends))] = np.inf
    part = np.sort(line[: ends[widths == widths.min()][-1] + 1])
    finished, waiting = part[judged[part]], part[~judged[part]]
    skewed = min(data.imported[finished].sum(), len(waiting)) > SLACK * len(finished)
    return Reach(finished, waiting, bool(skewed))


@dataclass(frozen=True)
class Randomness:
    """`run` is the model's run to correct. `obstacle` says why there can be no correction."""

    sample: Sample | None
    population: Bools
    run: Run | None
    obstacle: str

    def against(self, rows: Ints, part: Reach) -> str:
        """Why people's labels on this part cannot correct the model on these rows, if so."""
        added = not self.population[rows].all()
        return self.obstacle or (ADDED if added else PART_IMPORTED if part.skewed else "")


def randomness_of(data: StudyData, newest: Run | None) -> Randomness:
    sample = data.study.samples.order_by("pk").last()
    if sample is None:
        return Randomness(None, np.ones(len(data.ids), dtype=bool), newest, NO_SAMPLE)
    frozen = sample.details.get("runs", {}).get(newest.kind) if newest else None
    run = (frozen and Run.objects.filter(study=data.study, pk=frozen).first()) or newest
    obstacle = ""
    if sample.method != Sample.Method.RANDOM:
        obstacle = PICKED
    elif run and run.settings.get("fitted_on_votes") and not run.settings.get("cross_fitted"):
        obstacle = FITTED
    return Randomness(sample, data.ids <= sample.last_item_id, run, obstacle)
