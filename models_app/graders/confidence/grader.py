"""A softmax over grades of assurance, from the phrases in an answer."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import softmax

from models_app.graders.answered import TONES, Answered
from models_app.graders.confidence.phrases import phrases
from models_app.graders.softmax import Matrix, fit_softmax

SHIPPED = Path(__file__).with_name("weights.json")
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
_IN_TONE = np.array([[tone == name for name in TONES] for tone, _ in LEVELS.values()], float)
_SCORES = np.array([score for _, score in LEVELS.values()])
_ALWAYS = ""

Weights = Mapping[str, Sequence[float]]
"""For each phrase, what it adds to each class's logit."""


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(SHIPPED.read_text(encoding="utf-8"))["weights"]
    return weights


@dataclass(frozen=True)
class ConfidenceGrader:
    """The shipped weights, and a correction to the four classes learnt from people's labels."""

    correction: Weights = field(default_factory=dict)

    def tones(self, answers: Sequence[Answered]) -> tuple[Matrix, Matrix]:
        """Each answer's probability of each of TONES, and its score from 0 to 1."""
        found = [phrases(answered) for answered in answers]
        logits = _logits(found, shipped_weights(), len(LEVELS))
        levels = softmax(logits + _logits(found, self.correction, len(TONES)) @ _IN_TONE.T, axis=1)
        return levels @ _IN_TONE, levels @ _SCORES


def refit_confidence(answers: Sequence[Answered], tones: Sequence[str]) -> ConfidenceGrader:
    shipped, _ = ConfidenceGrader().tones(answers)
    classes = [TONES.index(tone) for tone in tones]
    # Smoothed, so that votes can overturn a verdict of which the shipped grader is all but certain.
    offset = np.log(shipped + 0.01)
    return ConfidenceGrader(fit_weights([phrases(a) for a in answers], classes, offset, 1.0))


def fit_weights(
    found: list[set[str]], classes: list[int], offset: Matrix, penalty: float
) -> Weights:
    """Weights for the phrases that occur in more than one answer."""
    from sklearn.feature_extraction import DictVectorizer

    found = [each | {_ALWAYS} for each in found]
    counts = Counter(phrase for each in found for phrase in each)
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform({p: 1 for p in each if counts[p] > 1} for each in found)
    weights = fit_softmax(rows, classes, offset, penalty).round(2)
    return {
        phrase: row.tolist()
        for phrase, row in zip(vectorizer.feature_names_, weights, strict=True)
        if np.abs(row).max() >= 0.05
    }


def _logits(found: list[set[str]], weights: Weights, width: int) -> Matrix:
    logits = np.zeros((len(found), width))
    for row, each in zip(logits, found, strict=True):
        if known := [weights[phrase] for phrase in sorted(each | {_ALWAYS}) if phrase in weights]:
            row += np.sum(known, axis=0)
    return logits
