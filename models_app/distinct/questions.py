"""The default way to find the questions that ask the same thing.

Embeddings put "What is the capital of Peru?" closer to "…of Chile?" than they put "What do you do?"
to "What is your job?". So a regression also weighs whether each one's key words are in the other.
"""

from collections.abc import Sequence

import numpy as np

from analysis.progress import Progress, silent
from models_app.distinct import wording
from models_app.distinct.linkage import Indices, Matrix, labels_of, renumber
from models_app.distinct.lookalikes import NliCheck
from models_app.distinct.similarity import overlap, scale_of, spelt_alike
from models_app.distinct.turns import factual, wants
from models_app.distinct.weights import fitted_weights, weigh
from models_app.embeddings import Encoder, unit
from models_app.nli import DEFAULT_NLI

KEY_WORDS = 4
FOCUS = 0.15
"""A word whose likeness to its question is less by so much weighs e times less."""


class Questions:
    """Different questions, read for comparing."""

    def __init__(self, texts: Sequence[str], encoder: Encoder, progress: Progress = silent) -> None:
        self.scale, self.asking = scale_of(encoder), list(map(_asking_sentence, texts))
        words = [[text[slice(*at)] for at in wording.words(text)] for text in self.asking]
        every = sorted({*texts, *self.asking, *(word.lower() for own in words for word in own)})
        vector = dict(zip(every, encoder.encode(every, progress), strict=True))
        self.whole, self.asked = (
            np.array([vector[t] for t in each]) for each in (texts, self.asking)
        )
        self.vectors = unit(self.whole + self.asked)
        self.factual = factual(self.asked, encoder)
        self.wants = np.sqrt(wants(self.asked, encoder))
        self.gists = [" ".join(own).casefold() for own in words]
        self.numbers = [set(filter(wording.is_number, map(wording.term, own))) for own in words]
        self.names = [{wording.term(w) for w in own[1:] if w[1:] and w.istitle()} for own in words]
        self.terms = np.full((len(texts), KEY_WORDS), "", object)
        self.shares = np.zeros((len(texts), KEY_WORDS))
        self.keys = np.zeros((len(texts), KEY_WORDS, self.whole.shape[1]), np.float32)
        for row, own in enumerate(words):
            different = sorted({word.lower() for word in own})
            vectors = np.array([vector[word] for word in different])
            near = self.scale.of(vectors @ self.asked[row])
            top = np.argsort(-near, kind="stable")[:KEY_WORDS]
            self.terms[row, : len(top)] = [wording.term(different[at]) for at in top]
            self.shares[row, : len(top)] = np.exp((near[top] - near.max()) / FOCUS)
            self.keys[row, : len(top)] = vectors[top]

    def features(self, chosen: Indices) -> dict[str, Matrix]:
        """A symmetric matrix over the chosen questions for each feature."""
        size, shares, terms = len(chosen), self.shares[chosen], self.terms[chosen].ravel().tolist()
        alike = self.scale.similarities(self.keys[chosen].reshape(size * KEY_WORDS, -1))
        alike = np.clip(alike, spelt_alike(terms, terms), 1) * (shares.ravel() > 0)
        found = alike.reshape(size, KEY_WORDS, size, KEY_WORDS).max(axis=3)
        mean = (found * shares[:, :, None]).sum(axis=1) / shares.sum(axis=1, keepdims=True)
        missed = ((1 - found) * shares[:, :, None]).max(axis=1)
        features = {
            "bias": np.ones((size, size)),
            "whole": self.scale.similarities(self.whole[chosen]),
            "asked": self.scale.similarities(self.asked[chosen]),
            "wants": self.wants[chosen] @ self.wants[chosen].T,
            "words_both": np.minimum(mean, mean.T),
            "words_either": np.maximum(mean, mean.T),
            "missed_both": np.minimum(missed, missed.T),
            "numbers_differ": _differ([self.numbers[at] for at in chosen]),
            "names_differ": _differ([self.names[at] for at in chosen]),
        }
        worldly = np.minimum.outer(self.factual[chosen], self.factual[chosen])
        return features | {
            f"factual_{name}": worldly * features[name] for name in ("bias", "wants")
        }

    def odds(self, chosen: Indices) -> Matrix:
        """The log-odds that two ask the same."""
        return weigh(self.features(chosen), fitted_weights()["questions"])


def group_questions(
    questions: Sequence[str],
    encoder: Encoder,
    progress: Progress = silent,
    nli: str = DEFAULT_NLI,
) -> list[int]:
    """Each question's group, numbered from 0 in order of first appearance."""
    tidied = [wording.asking_part(question) or "…" for question in questions]
    texts = sorted(set(tidied))  # So that the order of a log changes nothing.
    if not texts:
        return []
    read = Questions(texts, encoder, progress)
    progress(0, 1, "Grouping the questions")
    check = NliCheck(read.asking, read.gists, read.vectors, read.odds, nli, progress)
    groups = check.groups()
    group_of = dict(zip(texts, labels_of(part.tolist() for part in groups), strict=True))
    return renumber(group_of[text] for text in tidied)


def _asking_sentence(turn: str) -> str:
    """The last with a question mark, unless it is as short as "And yours?" and needs the rest."""
    asking = [text for text in wording.sentences(turn) if wording.has_question_mark(text)]
    return asking[-1] if asking and len(wording.words(asking[-1])) > 3 else turn


def _differ(sets: list[set[str]]) -> Matrix:
    """Each has a member that the other lacks."""
    counts, _ = overlap(sets, sets)
    lacking: Matrix = (counts < np.diag(counts)).astype(float)
    return lacking * lacking.T
