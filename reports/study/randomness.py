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
from models_app.judges.site.aligning import held_out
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
FITTED = (
    "The model learnt from these same votes without cross-fitting, so they would understate "
    "its mistakes."
)
PART_SEEN = (
    "The judge has seen the sampled items but not enough of the others, so it adds nothing to "
    "people’s votes. Have it judge the rest."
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
    starts = (_start(data, rows[np.argsort(order[rows])], judged) for order in data.orders)
    part = np.sort(min(starts, key=lambda start: start[0])[1])
    finished, waiting = part[judged[part]], part[~judged[part]]
    skewed = min(data.imported[finished].sum(), len(waiting)) > SLACK * len(finished)
    return Reach(finished, waiting, bool(skewed))


def _start(data: StudyData, line: Ints, judged: Bools) -> tuple[float, Ints]:
    """Where to cut a line of rows, and about how wide the interval is then."""
    ends = np.flatnonzero(judged[line])
    done = np.arange(1, len(ends) + 1)
    # Sampling error counts double, or the cut would fish for a start with few waiting by luck.
    widths = 2 * Z / np.sqrt(done) + 1 - done / (ends + 1)
    if data.imported[line[ends]].all():
        # Imports do not follow the order, so it ends with the sample or with the last of them.
        widths[(done != data.sampled[line[ends]].sum()) & (done != len(ends))] = np.inf
    cut = widths.argmin() if widths.min() < 1 else -1
    return widths[cut], line[: ends[cut] + 1]


@dataclass(frozen=True)
class Randomness:
    """`run` is the judge to correct. `obstacle` says why there can be no correction.

    `shown` marks the clusters whose labels may have served to tune the judge. That is all those
    which a hash set apart for it: which of them had a label may be no matter of chance.
    """

    sample: Sample | None
    run: Run | None
    obstacle: str
    shown: Bools


def randomness_of(data: StudyData, in_use: Run | None) -> Randomness:
    """A sample keeps the judge that it was drawn with: a later one may be tuned to its labels."""
    sample = data.study.samples.order_by("pk").last()
    frozen = sample.details.get("runs", {}).values() if sample else ()
    run = Run.objects.judges(data.study).filter(pk__in=frozen).first() or in_use
    settings, obstacle = run.settings if run else {}, ""
    if sample is None or sample.method != Sample.Method.RANDOM:
        obstacle = PICKED if sample else NO_SAMPLE
    elif settings.get("fitted_on_votes") and not settings.get("cross_fitted"):
        obstacle = FITTED
    aligned = bool(settings.get("example_items"))
    shown = np.array([aligned and not held_out(name) for name in data.cluster_names], dtype=bool)
    return Randomness(sample, run, obstacle, shown[data.clusters])


def favours(seen: Bools, rows: Ints, judged: Ints) -> bool:
    """Whether a judge has `seen` more of the `judged` rows than chance explains, as in a trial.

    Its success on those would pass for knowledge of the rest, and the interval be too narrow.
    """
    if not len(judged):
        return False
    share = seen[rows].mean()
    chance = Z * np.sqrt(share * (1 - share) / len(judged))
    return bool(seen[judged].mean() - share > SLACK + chance)
