"""Each sentence of a gold answer, beside the part of an answer that speaks of it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from anyascii import anyascii

from models_app.embeddings import Vectors
from models_app.graders.answered import Answered
from models_app.graders.match import words
from models_app.sentences import split_sentences

MOST_GOLDS, MOST_CLAIMS = 3, 12
PASSAGE, QUESTION = 240, 300
"""Characters. An NLI model was trained on single sentences, and its cost grows with length."""


@dataclass(frozen=True)
class Claim:
    gold: str
    passage: str


@dataclass(frozen=True)
class Compared:
    """An answer and one of its gold answers, both as plain sentences."""

    question: str
    gold: list[str]
    answer: list[str]

    @property
    def is_long(self) -> bool:
        return len(self.gold) > 1 or len(self.gold[0]) > PASSAGE * 2 / 3

    @property
    def to_embed(self) -> list[str]:
        """Nothing, if the answer is short enough to be read whole against one sentence."""
        whole = len(self.answer) == 1 or sum(map(len, self.answer)) <= PASSAGE
        return [] if whole and not self.is_long else [*self.gold, *self.answer]

    def likeness(self, vectors: dict[str, Vectors]) -> Vectors:
        """The cosine of each gold sentence with each of the answer's."""
        gold, said = (np.array([vectors[s] for s in side]) for side in (self.gold, self.answer))
        return np.asarray(gold @ said.T)

    def claims(self, vectors: dict[str, Vectors]) -> list[Claim]:
        if not self.to_embed:
            return [Claim(self.gold[0], " ".join(self.answer))]
        likeness, said = self.likeness(vectors), [grams(sentence) for sentence in self.answer]
        claims = []
        for at in np.unique(np.linspace(0, len(self.gold) - 1, MOST_CLAIMS).round().astype(int)):
            wanted = grams(self.gold[at])
            scores = likeness[at] + [share(wanted, each) for each in said]
            scores[0] += 0.2 * (at == 0)  # Both tend to open with the answer proper.
            claims.append(Claim(self.gold[at], self._passage(np.argsort(-scores).tolist())))
        return claims

    def _passage(self, ranked: list[int]) -> str:
        lengths = np.cumsum([len(self.answer[at]) for at in ranked])
        taken = ranked[: max(1, int((lengths <= PASSAGE).sum()))]
        return " ".join(self.answer[at] for at in sorted(taken))


def comparisons(answered: Answered) -> list[Compared]:
    """With each gold answer or, of a long list of aliases, with the nearest and the commonest."""
    golds = list({gold.casefold(): gold for gold in reversed(answered.gold_answers)}.values())[::-1]
    # A bare symbol says nothing, so to a model it follows from anything.
    golds = [gold for gold in golds if words(gold)] or golds
    if len(golds) > MOST_GOLDS:
        asked, said = grams(answered.question), grams(answered.spoken)
        own = {gold: grams(gold) - asked for gold in golds}
        counts = Counter(gram for each in own.values() for gram in each)
        nearest = max(golds, key=lambda gold: len(own[gold] & said) / (len(own[gold]) + 3))
        usual = max(golds, key=lambda g: sum(counts[x] for x in own[g]) / (len(grams(g)) + 3))
        golds = [nearest if share(own[nearest], said) > 0.5 else usual]
    answer, question = _sentences(answered.spoken), answered.question[-QUESTION:]
    return [Compared(question, _sentences(gold), answer) for gold in golds]


def _sentences(text: str) -> list[str]:
    found = split_sentences(text)
    return [one.text for one in [one for one in found if one.kind != "heading"] or found] or [text]


def grams(text: str) -> set[str]:
    """Runs of three letters in the Latin script, in which a name looks alike in most languages."""
    padded = (f" {word} " for word in words(anyascii(" ".join(words(text)))))
    return {word[at : at + 3] for word in padded for at in range(len(word) - 2)}


def share(wanted: set[str], found: set[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 0.0
