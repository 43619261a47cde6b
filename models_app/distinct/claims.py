"""What each answer of a set asserts: the few words that matter, and what they mean."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np

from analysis.progress import Progress, silent
from models_app.distinct import wording
from models_app.distinct.linkage import BLOCK, Matrix
from models_app.distinct.sets import AnswerSet
from models_app.distinct.similarity import Scale, scale_of
from models_app.distinct.states import NLI, Pair
from models_app.distinct.weights import Reading
from models_app.embeddings import Encoder, unit
from models_app.nli import load_nli

ANY_QUESTION = "What is the answer?"
WORDS = 6
FAINT = 0.1
"""A word that scores less is no part of the answer."""
NEAR, NEIGHBOURS = 0.45, 2
"""NLI compares each span with so many of the nearest others, if they are that near."""

_BREAK = re.compile(r'[,;!?()"\n]')


@dataclass(frozen=True)
class Word:
    text: str
    terms: frozenset[str]
    score: float


@dataclass(frozen=True)
class Claim:
    reply: str
    reading: Reading
    span: str
    """The words that answer the question."""
    key: frozenset[str]
    """The span's terms, less those that only repeat the question."""
    said: frozenset[str]
    """The same for the whole reply, less what it turns down."""
    words: list[Word]
    """The likeliest words of the answer, in the span or not: a reply may name several things."""
    best: float
    """The best word's score."""


@dataclass(frozen=True)
class Claims:
    """A set of answers, read."""

    each: list[Claim]
    asks: wording.Asks
    vectors: Mapping[str, Matrix]
    """Of every reply, span and word."""
    question: Matrix
    scale: Scale
    implies: dict[tuple[str, str], Matrix]
    """NLI's probabilities from one span to another, for spans that are near."""

    def embedded(self, texts: Sequence[str]) -> Matrix:
        return np.array([self.vectors[text] for text in texts])


def as_read(answers: AnswerSet) -> list[Pair]:
    """The part of each question that asks, and the part of its reply that answers."""
    return [
        (wording.asking_part(wording.tidy(q)) or ANY_QUESTION, wording.statements(wording.tidy(a)))
        for q, a in zip(answers.asked, answers.answers, strict=True)
    ]


def claims_of(
    sets: Sequence[Sequence[Pair]],
    readings: Sequence[Reading],
    encoder: Encoder,
    progress: Progress = silent,
) -> list[Claims]:
    """Each model sees all the sets at once, so that its batches are full."""
    unread = iter(readings)
    asked = [[question for question, _ in pairs] for pairs in sets]
    claims = [
        list(map(_claim, [r for _, r in pairs], islice(unread, len(pairs)), wording.frames(own)))
        for pairs, own in zip(sets, asked, strict=True)
    ]
    texts = [
        *(question for questions in asked for question in questions),
        *(
            t
            for each in claims
            for c in each
            for t in (c.reply, c.span, *(w.text for w in c.words))
        ),
    ]
    texts = list(dict.fromkeys(["", *texts]))
    # A server refuses an empty text.
    vectors = dict(zip(texts, encoder.encode([t or "…" for t in texts], progress), strict=True))
    scale = scale_of(encoder)
    centres = unit(np.array([np.mean([vectors[q] for q in own], axis=0) for own in asked]))
    found = [
        Claims(each, wording.asked_for(own), vectors, centre, scale, {})
        for each, own, centre in zip(claims, asked, centres, strict=True)
    ]
    if near := [(each, pair) for each in found for pair in _near_spans(each)]:
        sentences = [(f"It is {one}.", f"It is {other}.") for _, (one, other) in near]
        rows = load_nli(NLI).probabilities(sentences, progress)
        for (each, pair), row in zip(near, rows, strict=True):
            each.implies[pair] = row
    return found


def _claim(reply: str, reading: Reading, frame: set[str]) -> Claim:
    places, rejected = wording.words(reply), wording.rejected(reply)
    meant = [not any(begin in part for part in rejected) for begin, _ in places]
    scores = np.where(meant, reading.words, 0)
    terms = [wording.terms_of_word(reply[slice(*place)]) - frame for place in places]

    def joins(word: int, left: int) -> bool:
        gap = _BREAK.search(reply, places[left][1], places[left + 1][0])
        return bool(scores[word] > max(scores.max() / 2, 0.15)) and not gap

    first = last = int(np.where(meant, scores, -np.inf).argmax())
    while first > 0 and joins(first - 1, first - 1):
        first -= 1
    while last + 1 < len(places) and joins(last + 1, last):
        last += 1
    words: dict[frozenset[str], Word] = {}
    for at in np.argsort(-scores, kind="stable").tolist():
        if scores[at] > FAINT and terms[at] and len(words) < WORDS:
            text = reply[slice(*places[at])].lower()
            words.setdefault(terms[at], Word(text, terms[at], float(scores[at])))
    return Claim(
        reply,
        reading,
        reply[places[first][0] : places[last][1]],
        frozenset().union(*terms[first : last + 1]),
        frozenset().union(*compress(terms, meant)),
        list(words.values()),
        float(scores.max()),
    )


def _near_spans(claims: Claims) -> list[tuple[str, str]]:
    """To an encoder "spring" is about as near to "autumn" as "fall" is. NLI tells them apart."""
    if claims.asks.yes_or_no:
        return []
    keys = {c.span: c.key for c in claims.each if c.key and c.reading.whole["evasion"] < 0.6}
    spans, pairs = sorted(keys), set()
    for start in range(0, len(spans), BLOCK):
        block = spans[start : start + BLOCK]
        similar = claims.scale.similarities(claims.embedded(block))
        for one, row in zip(block, similar, strict=True):
            near = (block[at] for at in np.argsort(-row, kind="stable") if row[at] > NEAR)
            for other in islice((span for span in near if keys[span] != keys[one]), NEIGHBOURS):
                pairs |= {(one, other), (other, one)}
    return sorted(pairs)
