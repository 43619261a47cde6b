"""Groups of questions with no look-alikes in them.

To an encoder "Do you like cats?" is nearer to "…dogs?" than to many of its own paraphrases. NLI
hears the difference, but is slow, so it reads only questions that fell into one group.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from analysis.progress import Progress
from models_app.distinct.linkage import (
    Distances,
    Indices,
    Matrix,
    cut,
    link,
    members,
    most_central,
    renumber,
)
from models_app.distinct.states import NLI
from models_app.nli import CONTRADICTION, load_nli

CONTRADICTS = 0.93
"""No built-in paraphrase contradicts its question by more than 0.9."""
DOUBT = 0.2
"""From this chance of contradiction up, a pair is also read the other way round."""
FEW = 8
"""So many questions are compared each with each, and more only with their most central one."""
ROUNDS = 6


@dataclass(frozen=True)
class NliCheck:
    texts: Sequence[str]
    gists: Sequence[str]
    """Questions with the same key words need no check."""
    vectors: Matrix
    distances: Distances
    progress: Progress

    def groups(self, threshold: float, gap: float) -> list[Indices]:
        def linked(some: Indices) -> list[Indices]:
            labels = link(self.vectors[some], lambda at: self.distances(some[at]), threshold, gap)
            return _parts(some, labels)

        settled, unchecked = [], linked(np.arange(len(self.texts)))
        for _ in range(ROUNDS):
            clashes = self._clashes([pair for part in unchecked for pair in self._pairs(part)])
            checked, unchecked = unchecked, []
            for part in checked:
                if len(part) > FEW:
                    centre = self._centre(part)
                    strange = np.array([(centre, other) in clashes for other in part])
                    settled.append(part[~strange])
                    unchecked += linked(part[strange]) if strange.any() else []
                elif (apart := np.array([[(a, b) in clashes for a in part] for b in part])).any():
                    # One clash must outweigh all the other pairs between two groups.
                    distances = self.distances(part) + len(part) ** 2 * apart
                    settled += _parts(part, cut(distances, threshold))
                else:
                    settled.append(part)
        # What is left of a crowd of look-alikes stays together only word for word.
        for part in unchecked:
            settled += _parts(part, renumber(self.gists[at] for at in part))
        return settled

    def _centre(self, part: Indices) -> int:
        return int(part[most_central(self.vectors[part])])

    def _pairs(self, part: Indices) -> list[tuple[int, int]]:
        if len(part) <= FEW:
            return list(combinations(part.tolist(), 2))
        centre = self._centre(part)
        return [(centre, other) for other in part.tolist()]

    def _clashes(self, pairs: Sequence[tuple[int, int]]) -> set[tuple[int, int]]:
        """The pairs of which either contradicts the other, in both orders."""
        chances = self._contradiction([(a, b) for a, b in pairs if self.gists[a] != self.gists[b]])
        doubtful = [pair for pair, chance in chances.items() if DOUBT < chance <= CONTRADICTS]
        chances |= self._contradiction([(b, a) for a, b in doubtful])
        found = (pair for pair, chance in chances.items() if chance > CONTRADICTS)
        return {pair for a, b in found for pair in ((a, b), (b, a))}

    def _contradiction(self, pairs: Sequence[tuple[int, int]]) -> dict[tuple[int, int], float]:
        if not pairs:
            return {}
        worded = [(self.texts[a], self.texts[b]) for a, b in pairs]
        chances = load_nli(NLI).probabilities(worded, self.progress)[:, CONTRADICTION]
        return dict(zip(pairs, chances.tolist(), strict=True))


def _parts(some: Indices, labels: Sequence[int]) -> list[Indices]:
    return [some[same] for same in members(labels)]
