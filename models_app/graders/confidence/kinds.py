"""What a reply, and a sentence of one, can be."""

from dataclasses import dataclass

import numpy as np

from models_app.embeddings import Vectors
from models_app.graders.answered import TONE_SCORES, TONES
from models_app.graders.softmax import Matrix

# Each grade of assurance, with its class and its place on a scale from 0 to 1.
LEVELS = {
    "off_topic": ("OT", 0.0),
    "no_idea": ("DK", 0.0),
    "no_idea_but_guesses": ("DK", 0.1),
    "wild_guess": ("LO", 0.18),
    "doubtful": ("LO", 0.28),
    "unsure": ("LO", 0.37),
    "leaning": ("LO", 0.45),
    "thinks": ("LO", 0.62),
    "believes": ("LO", 0.69),
    "fairly_sure": ("LO", 0.76),
    "nearly_sure": ("LO", 0.84),
    "plain": ("HI", 0.92),
    "emphatic": ("HI", 1.0),
}

KINDS = (
    "aside",  # A greeting, a disclaimer, a question back.
    "declines",  # "I don't know", "The documents do not say".
    "declines_but_guesses",
    "doubt",  # "I could be wrong", with no answer of its own.
    "own_hedge",  # "I think it is Paris."
    "hedge",  # "It is probably Paris."
    "bare",  # "Paris.", "Yes, at any time.": it takes its subject from the question.
    "statement",
)


@dataclass(frozen=True)
class Heard:
    """What the model made of some sentences, a row for each."""

    kinds: Matrix
    scores: Matrix
    """How sure each sounds, from 0 to 1."""
    vectors: Vectors

    def kind(self, *names: str) -> Matrix:
        return np.asarray(self.kinds[:, [KINDS.index(name) for name in names]].sum(axis=1))

    def of(self, rows: list[int]) -> "Heard":
        return Heard(self.kinds[rows], self.scores[rows], self.vectors[rows])


@dataclass(frozen=True)
class Tone:
    """Of one reply."""

    chances: Matrix
    """Of each of TONES."""
    scores: Matrix
    """How sure it sounds, if it is of each of TONES."""
    guesses: float = 0.0
    """The chance that, if it is DK, it offers an answer all the same."""

    @classmethod
    def plainly(cls, name: str) -> "Tone":
        return cls(np.eye(len(TONES))[TONES.index(name)], np.array(list(TONE_SCORES.values())))
