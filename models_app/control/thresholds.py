"""The two chances at which the bot changes its tone, tuned on validation questions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.rates import wilson
from models_app.control.tones import Tone

ONE_SIDED_95 = 1.645
MAX_ACCURACY_WHEN_DK = 0.05


@dataclass(frozen=True)
class Thresholds:
    hedged: float  # From this chance up the bot hedges; below it, it does not know.
    confident: float

    def tone(self, chance: float) -> Tone:
        return "HI" if chance >= self.confident else "LO" if chance >= self.hedged else "DK"


def tune(
    chances: NDArray[np.float64],
    correct: Sequence[bool],
    target_accuracy: float,
    min_confident: float,
) -> Thresholds:
    """Be confident as often as the target accuracy allows, and no less often than the floor.

    Each promise is held by the lower end of its interval, so that it also holds on new questions.
    The bot says that it does not know where at most one answer in twenty is right.
    """
    order = np.argsort(-chances)
    ranked, right = chances[order], np.cumsum(np.asarray(correct)[order])
    n = len(ranked)
    # A threshold cannot part equal chances.
    counts = [k for k in range(1, n + 1) if k == n or ranked[k] < ranked[k - 1]]
    accurate = [
        k for k in counts if wilson(right[k - 1] / k, k, ONE_SIDED_95)[0] >= target_accuracy
    ]
    frequent = [k for k in counts if wilson(k / n, n, ONE_SIDED_95)[0] >= min_confident]
    floor = min(frequent, default=n) if min_confident else 0
    # Many sure answers would carry a few long shots past the target, and those must still hedge.
    likely = int((ranked >= 0.5).sum())
    confident = max(floor, min(likely, max(accurate, default=0)))
    answered = next(
        k
        for k in (confident, *(k for k in counts if k > confident))
        if right[-1] - (right[k - 1] if k else 0) <= MAX_ACCURACY_WHEN_DK * (n - k)
    )

    def cut(count: int) -> float:
        if count in (0, n):
            return 0.0 if count else 1.0
        return float(ranked[count - 1] + ranked[count]) / 2

    return Thresholds(cut(answered), cut(confident))
