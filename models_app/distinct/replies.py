"""Reads whole replies. A long one is read in windows, and its telling sentences again together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from models_app.distinct import wording
from models_app.distinct.states import Pair, Reading

Reader = Callable[[Sequence[Pair]], list[Reading]]

TELLING_SENTENCES = 3


@dataclass(frozen=True)
class Reply:
    question: str
    text: str
    """All that it states, or of a long reply the sentences likeliest to answer."""
    reading: Reading


def read_replies(exchanges: Sequence[Pair], read: Reader) -> list[Reply]:
    cut = {
        (question, reply): (wording.asking_part(question), wording.statements(reply))
        for question, reply in dict.fromkeys(exchanges)
    }
    long = {key: wording.windows(said) for key, (_, said) in cut.items() if not wording.fits(*said)}
    readings = iter(read([(cut[key][0], " ".join(w)) for key, own in long.items() for w in own]))
    for key, windows in long.items():
        question, said = cut[key]
        scores = [score for window in windows for score in _scores(window, next(readings))]
        cut[key] = question, _digest(said, scores)
    pairs = [(cut[key][0], " ".join(cut[key][1])) for key in exchanges]
    return [Reply(*pair, reading) for pair, reading in zip(pairs, read(pairs), strict=True)]


def _scores(sentences: list[str], reading: Reading) -> list[float]:
    sentence = wording.sentence_of_words(sentences)
    return [
        float(reading.telling[own].mean() + reading.words[own].max()) if own.any() else -np.inf
        for own in (sentence == number for number in range(len(sentences)))
    ]


def _digest(sentences: list[str], scores: list[float]) -> list[str]:
    """The likeliest sentences. Answers gather at the start and the end, so those count more."""
    likely = np.array(scores)
    likely[[0, -1]] += 0.3, 0.15
    chosen: list[int] = []
    for at in np.argsort(-likely, kind="stable")[:TELLING_SENTENCES].tolist():
        if not chosen or wording.fits(*(sentences[one] for one in (*chosen, at))):
            chosen.append(at)
    return [sentences[at] for at in sorted(chosen)]
