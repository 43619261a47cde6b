"""Choosing, from sources of any length, the few sentences that bear on a claim."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np
from numpy.typing import NDArray

from annotation.tasks.languages import language_of
from models_app.durations import Duration, durations
from models_app.graders.support.words import cuts, size, terms, wording
from models_app.sentences import split_sentences

LONGEST_PIECE = 420
TELLING = 4
"""Terms: about one word of substance."""

Scores = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Piece:
    """A sentence of a source, or a part of a long one."""

    text: str
    source: int
    start: int
    end: int


def _pieces(source: int, raw: str) -> Iterator[Piece]:
    for sentence in split_sentences(raw):
        if size(sentence.text) <= LONGEST_PIECE:
            yield Piece(sentence.text, source, sentence.start, sentence.end)
            continue
        for first, last in cuts(raw[sentence.start : sentence.end], LONGEST_PIECE):
            start, end = sentence.start + first, sentence.start + last
            yield Piece(" ".join(raw[start:end].split()), source, start, end)


class Passages:
    def __init__(self, sources: Sequence[str]) -> None:
        self.sources = sources
        self.languages = [language_of(source) for source in sources]
        self.pieces = [piece for n, raw in enumerate(sources) for piece in _pieces(n, raw)]
        self.sizes = np.array([size(piece.text) + 1 for piece in self.pieces])
        self.holding: dict[str, list[int]] = defaultdict(list)
        self.copies: dict[str, int] = {}
        for index, piece in enumerate(self.pieces):
            self.copies.setdefault(wording(piece.text), index)
            for term in terms(piece.text):
                self.holding[term].append(index)

    @cached_property
    def durations(self) -> dict[int, set[Duration]]:
        return durations(zip(self.sources, self.languages, strict=True))

    def overlap(self, wanted: Iterable[str]) -> Scores:
        """How much of these terms each piece holds. A rare term counts for more."""
        scores = np.zeros(len(self.pieces))
        for term in sorted(wanted):  # Or ties would fall by the order of a set.
            if found := self.holding.get(term):
                scores[found] += log(1 + len(self.pieces) / len(found)) * (
                    1 + 2 * term[0].isdigit()
                )
        return scores

    def covering(self, claim: str, budget: int) -> list[int]:
        """The piece with most of the claim's words, then the one with most of the rest, and so on.
        Then the piece before the first, which often names its subject."""
        if self.sizes.sum() <= budget:
            return [int(n) for n in np.argsort(-self.overlap(terms(claim)), kind="stable")]
        left = terms(claim)
        chosen: list[int] = []
        least = 0.1 * self.overlap(left).max()
        while True:
            gains = self.overlap(left)
            if chosen:
                gains *= self.sizes <= budget - self.sizes[chosen].sum()
            best = int(gains.argmax())
            if gains[best] <= least:
                break
            chosen.append(best)
            left -= terms(self.pieces[best].text)
        return self.filled(chosen, [index - 1 for index in chosen[:1] if index], budget)

    def filled(self, chosen: Sequence[int], wanted: Iterable[int], budget: int) -> list[int]:
        """`chosen`, and as many of `wanted` as there is room for."""
        result, room = list(chosen), budget - self.sizes[list(chosen)].sum()
        for index in wanted:
            if index not in result and self.sizes[index] <= room:
                result.append(int(index))
                room -= self.sizes[index]
        return result

    def premise(self, chosen: Sequence[int]) -> str:
        return " ".join(self.pieces[index].text for index in sorted(chosen))

    def quote(self, chosen: Sequence[int], claim: str) -> tuple[int, str]:
        """The first piece's source, and its words as they stand there, with those of the pieces
        beside it that hold more of the claim."""
        first = last = chosen[0]
        source, left = self.pieces[first].source, terms(claim) - terms(self.pieces[first].text)
        near = {
            index
            for index in chosen
            if self.pieces[index].source == source
            and len(left & terms(self.pieces[index].text)) >= TELLING
        }
        while first - 1 in near:
            first -= 1
        while last + 1 in near:
            last += 1
        return source, self.sources[source][
            self.pieces[first].start : self.pieces[last].end
        ].strip()
