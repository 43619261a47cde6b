"""Reads what each answer of a set asserts: its key words, and its yes or no."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.progress import Progress, silent
from models_app.distinct import wording
from models_app.distinct.linkage import Matrix
from models_app.distinct.reader import load_reader
from models_app.distinct.sets import AnswerSet
from models_app.distinct.similarity import Scale, scale_of
from models_app.embeddings import Encoder
from models_app.nli import CONTRADICTION, ENTAILMENT, load_nli

NLI = "cross-encoder/nli-deberta-v3-xsmall"
ANY_QUESTION = "What is the answer?"


@dataclass(frozen=True)
class Claim:
    reply: str
    span: str
    """The words that answer the question."""
    margin: float
    """How sure the reader is that they do."""
    key: frozenset[str]
    """The span's terms, less those that only repeat the question."""
    said: frozenset[str]
    """The same for the whole reply."""
    stance: float
    """From −1, a no or a denial, to 1, a yes."""
    negated: bool
    """Whether the reply denies its key, as "I don't like Queen" does."""


@dataclass(frozen=True)
class Claims:
    """A set of answers, read."""

    each: list[Claim]
    yes_or_no: bool
    spans: Matrix
    replies: Matrix
    scale: Scale


def read_claims(
    sets: Sequence[AnswerSet], encoder: Encoder, progress: Progress = silent
) -> list[Claims]:
    """Each model sees all the sets at once, so that its batches are full."""
    asked = [[wording.tidy(question) for question in each.asked] for each in sets]
    frames = [frame for questions in asked for frame in wording.frames(questions)]
    propositions = [_proposition(questions) for questions in asked]
    owners = [number for number, each in enumerate(sets) for _ in each.answers]
    replies = [wording.statements(wording.tidy(a)) for each in sets for a in each.answers]
    questions = [wording.asking_part(q) or ANY_QUESTION for each in asked for q in each]
    spans = load_reader().read(list(zip(questions, replies, strict=True)), progress)
    stances = _stances(replies, [propositions[o] for o in owners], frames, progress)
    claims: list[Claim] = []
    for owner, reply, frame, span, stance in zip(
        owners, replies, frames, spans, stances, strict=True
    ):
        said = frozenset(wording.terms(reply)) - frame
        text = span.text if len(reply.split()) > 3 or not said else reply.rstrip(".!")
        text = wording.first_telling_clause(text, frame)
        key = frozenset(wording.terms(text)) - frame
        if not key and 0 < len(said) <= 3:  # The reader took the frame for the answer.
            text, key = reply, said
        if not stance and not propositions[owner] and wording.NEGATION.search(text):
            stance = -1
        if not stance and not said and wording.asks_about_having(questions[len(claims)]):
            stance = wording.affirms(reply, frame)
        negated = wording.negates(reply, set(key))
        claims.append(Claim(reply, text, span.margin, key, said, stance, negated))
    # A server refuses an empty text.
    texts = [claim.span or "…" for claim in claims] + [reply or "…" for reply in replies]
    of_spans, of_replies = np.split(encoder.encode(texts, progress), 2)
    scale = scale_of(encoder)
    ends = np.cumsum([len(each.answers) for each in sets]).tolist()
    return [
        Claims(claims[a:b], bool(proposition), of_spans[a:b], of_replies[a:b], scale)
        for a, b, proposition in zip([0, *ends], ends, propositions, strict=False)
    ]


def _proposition(questions: Sequence[str]) -> str:
    """What a yes asserts, if many of the wordings ask for a plain yes or no."""
    claims = [claim for claim in map(wording.as_claim, questions) if claim]
    return wording.most_typical(claims) if len(claims) > len(questions) * 0.3 else ""


def _stances(
    replies: Sequence[str],
    propositions: Sequence[str],
    frames: Sequence[set[str]],
    progress: Progress,
) -> list[float]:
    """The wording settles most. "I'm single" takes a model to see that it means no."""
    stances = [
        float(wording.yes_or_no(reply) or (wording.affirms(reply, frame) if proposition else 0))
        for reply, proposition, frame in zip(replies, propositions, frames, strict=True)
    ]
    unsaid = [i for i, reply in enumerate(replies) if reply and propositions[i] and not stances[i]]
    if unsaid:
        pairs = [(replies[i][:300], propositions[i]) for i in unsaid]
        for i, row in zip(unsaid, load_nli(NLI).probabilities(pairs, progress), strict=True):
            stances[i] = float(row[ENTAILMENT] - row[CONTRADICTION])
    return stances
