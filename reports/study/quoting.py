"""Which of a figure's estimates to quote, and why.

The choice is made for a bot, from how its items were judged and never from the values. So a small
group has the source of the whole, and a few votes change nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.arrays import Ints
from analysis.correction import FEWEST_LABELS
from analysis.estimate import Estimate
from analysis.words import counted
from annotation.models.studies import Phase
from reports.study.data import StudyData
from reports.study.randomness import PICKED, Randomness, reach

SOURCES = ("people", "model", "corrected")
BEST_FIRST = ("corrected", "people", "model")
ENOUGH, MOST = 30, 0.8
"""Votes take over from a model once so many items are judged, or this share of those asked."""
UNCHECKED = "Its interval leaves out the model’s mistakes."


@dataclass(frozen=True)
class Choice:
    """`labels` is the number of items that people's figures rest on."""

    source: str = "people"
    why: str = ""
    labels: int = 0

    @property
    def rank(self) -> int:
        return BEST_FIRST.index(self.source)


def choose(data: StudyData, randomness: Randomness, rows: Ints) -> Choice:
    part = reach(data, rows)
    labels, asked = len(part.judged), rows[data.targets[rows] > 0]
    items = f"{labels:,} of the {counted(len(rows) - len(part.left_out), 'item')}"
    who = "Simulated people" if data.study.simulated else "People"
    if labels == len(rows):
        return Choice("people", f"{who} judged every item.", labels)
    if randomness.run is None:
        return Choice("people", f"{who} judged {items}, and no model has.", labels)
    corrects = not randomness.obstacle
    if not labels:
        why = "People have judged none of these items yet."
    elif part.skewed or randomness.obstacle == PICKED:
        why = "The items that people judged are not a random sample."
    elif data.study.phase == Phase.PILOT and not corrects:
        why = "People’s votes are only a pilot’s."
    elif labels < min(ENOUGH, MOST * len(asked)):
        why = f"{who} have judged only {items}."
    elif corrects:
        why = f"{who} judged a random {items}, which corrects the model’s verdicts on all of them."
        return Choice("corrected", why, labels)
    else:
        return Choice("people", f"{who} judged a random {items}. {randomness.obstacle}", labels)
    return Choice("model", f"{why} {UNCHECKED}", labels)


class Sources(dict[str, Estimate]):
    """An estimate under each of SOURCES. `skewed` says that people judged hand-picked items."""

    skewed = False
    choice = Choice()

    @property
    def best(self) -> str:
        """The source to quote: the one chosen for the bot, wherever it has this figure."""
        order: tuple[str, ...] = ("model", "people") if self.skewed else BEST_FIRST
        if self.choice.source == "model":
            order = ("model", *order)
        elif self.choice.source == "people" and not self.skewed:
            order = ("people", *order)
        return next((name for name in order if self[name].value is not None), "people")

    @property
    def why(self) -> str:
        if self.best == self.choice.source or self[self.best].value is None:
            return self.choice.why
        reason = self[self.choice.source].reason or "People’s votes on these are not at random."
        return f"{reason} {UNCHECKED}" if self.best == "model" else reason


def lead_source(groups: Sequence[Sources]) -> str:
    """The best source that any group is quoted from.

    A group that had to fall back has no say, nor has a bot of only a few items.
    """
    shown = [group for group in groups if group[group.best].value is not None]
    chosen = [group for group in shown if group.best == group.choice.source] or shown
    large = [one for one in chosen if one.best == "model" or one.choice.labels >= FEWEST_LABELS]
    return min((group.best for group in large or chosen), key=BEST_FIRST.index, default="people")
