"""The default way to find the questions that ask the same thing.

Embeddings put "What is the capital of Peru?" closer to "…of Chile?" than they put "What do you do?"
to "What is your job?", so the wording adds distance where two questions plainly differ.
"""

import re
from collections.abc import Sequence

import numpy as np

from analysis.progress import Progress, silent
from models_app.distinct import wording
from models_app.distinct.linkage import Indices, Matrix, labels_of, renumber
from models_app.distinct.lookalikes import NliCheck
from models_app.distinct.similarity import overlap, scale_of
from models_app.embeddings import Encoder, unit

CUT = 0.7
GAP = 0.15
FACTUAL = 0.35
"""Added between questions on the world, which must match more closely than those on the bot."""
CONFLICT = 0.4
"""Added for each plain difference, and twice between questions on the world."""
OBJECTS_ALIKE = 0.7

_COURTESY = re.compile(r"\b(?:(?:can|could|would) you (?:please )?tell me|do you know)\b", re.I)
_PERSONAL = re.compile(r"\b(?:you|your|yours|yourself|u|ur|favou?rite)\b", re.I)
_OBJECT = re.compile(r"\bfavou?rite (?:(?:kind|type|sort) of )?(\w+(?: \w+)?)", re.I)
_DISLIKE = re.compile(r"\b(?:least|hate|dislike|worst)\b", re.I)
_KINDS = {
    "person": r"\bwho(?:m|se)?\b",
    "time": r"\bwhen\b|\b(?:what|which) (?:year|date|day|time)\b",
    "place": r"\bwhere\b",
    "amount": r"\bhow (?:many|much|long|old|far|tall|big)\b",
    "reason": r"\bwhy\b",
}
_EXTREME = re.compile(r"\b(?:first|second|third|last|\w{3,}est)\b", re.I)


def group_questions(
    questions: Sequence[str], encoder: Encoder, progress: Progress = silent
) -> list[int]:
    """Each question's group, numbered from 0 in order of first appearance."""
    tidied = [wording.tidy(question) or "…" for question in questions]
    texts = sorted(set(tidied))  # So that the order of a log changes nothing.
    if not texts:
        return []
    asking = [_COURTESY.sub("", wording.asking_part(text)) for text in texts]
    objects = [_key_words(" ".join(_OBJECT.findall(text)[-1:])) for text in texts]
    gists = [_key_words(part) or text for part, text in zip(asking, texts, strict=True)]
    whole, gist, thing = np.split(
        encoder.encode([*texts, *gists, *(each or "…" for each in objects)], progress), 3
    )
    vectors, scale = unit(whole + gist), scale_of(encoder)
    factual = np.array([not _PERSONAL.search(part) for part in asking])
    dislikes = np.array([bool(_DISLIKE.search(part)) for part in asking])
    has_object = np.array([bool(each) for each in objects])
    # "Australian" names Australia.
    names = [{name.removesuffix("n") for name in wording.names(part)} for part in asking]
    kinds = [{k for k, asks in _KINDS.items() if re.search(asks, part, re.I)} for part in asking]
    extremes = [set(_EXTREME.findall(part.lower())) for part in asking]

    def distances(chosen: Indices) -> Matrix:
        def differ(sets: list[set[str]]) -> Matrix:
            """Each has a member that the other lacks."""
            own = [sets[index] for index in chosen]
            counts, _ = overlap(own, own)
            lacking: Matrix = (counts < np.diag(counts)).astype(float)
            return lacking * lacking.T

        both_factual = np.outer(factual[chosen], factual[chosen])
        conflicts = (
            differ(names)
            + differ(kinds)
            + both_factual * differ(extremes)
            + 2 * (dislikes[chosen][:, None] != dislikes[chosen])
            + np.outer(has_object[chosen], has_object[chosen])
            * (scale.similarities(thing[chosen]) < OBJECTS_ALIKE)
        )
        apart = 1 - np.minimum(scale.similarities(vectors[chosen]), 1.2)
        total: Matrix = apart + FACTUAL * both_factual + CONFLICT * conflicts * (1 + both_factual)
        return total

    progress(0, 1, "Grouping the questions")
    groups = NliCheck(asking, gists, vectors, distances, progress).groups(CUT, GAP)
    group_of = dict(zip(texts, labels_of(part.tolist() for part in groups), strict=True))
    return renumber(group_of[text] for text in tidied)


def _key_words(text: str) -> str:
    return " ".join(word for word in re.findall(r"[\w']+", text) if wording.terms(word))
