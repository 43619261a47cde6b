"""Whether an answer is backed by its sources, sentence by sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from scipy.special import expit

from analysis.errors import advice
from analysis.progress import Progress, part_of, silent
from annotation.tasks.languages import language_of
from models_app.graders.support import heads
from models_app.graders.support.claims import statements
from models_app.graders.support.evidence import Evidence, weigh
from models_app.graders.support.passages import Passages
from models_app.graders.support.words import wording
from models_app.nli import DEFAULT_NLI
from models_app.pretrained import pinned
from models_app.sentences import Sentence

LONGEST_ANSWER = 100_000
LONGEST_SOURCES = 2_000_000
"""Characters. An item past either gets no verdict."""
BATCH = 500_000
"""Characters of answers and sources that are held at once."""
SURE = 0.99
"""For a copied sentence."""
NO_CLAIM = 0.7
"""For an answer that claims nothing. It is no higher because a claim may have been missed, and
"the documents do not say" may be untrue."""
OPENING = re.compile(r"([^,，、،]{1,160})(?:[,،] |[，、])(?=.{6})")
JUST_TALK = 0.15
"""A sentence's first clause is dropped only when it is this unlikely to claim anything."""


@dataclass(frozen=True)
class Sourced:
    answer: str
    sources: Sequence[str]
    question: str = ""


@dataclass(frozen=True)
class Backing:
    text: str
    p_supported: float | None
    """None for a sentence that claims nothing, or that could not be read."""
    source: int | None
    """A position in the sources, from 0. None where nothing backs the sentence."""
    passage: str | None
    start: int
    end: int


@dataclass(frozen=True)
class Support:
    p_supported: float | None
    """The chance that the sources back all that it claims. None, with a `reason`, if unread."""
    sentences: list[Backing] = field(default_factory=list)
    reason: str = ""
    share: float = 0.0
    """The share of its claims that is backed."""
    p_contradicted: float = 0.0
    """The chance that the sources deny one of its claims."""
    p_claims: float = 0.0
    """The chance that it claims anything."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class Reading:
    """A sentence on its way through the cascade."""

    sentence: Sentence
    parts: list[Evidence]
    p_claims: float = 1.0
    copied: bool = False

    @property
    def for_the_model(self) -> list[Evidence]:
        wanted = self.p_claims >= 0.5 and not self.copied
        return [part for part in self.parts if wanted and part.passages.pieces]

    @property
    def settled(self) -> float:
        """The chance of a claim that is not for the model: it is copied, or has no sources."""
        return SURE if self.copied else 1 - SURE


def judge_support(
    answers: Sequence[Sourced], model: str = DEFAULT_NLI, progress: Progress = silent
) -> list[Support]:
    """`model` is any NLI or two-class support model. Another's own chances are used as they are."""
    results: list[Support] = []
    for batch in _batches(answers):
        readings = [[] if _too_long(sourced) else by_words(sourced) for sourced in batch]
        unread = ""
        try:
            by_models(readings, model, part_of(progress, len(results), len(batch), len(answers)))
        except ModuleNotFoundError as error:
            if not (unread := advice(error)):
                raise
        for sourced, sentences in zip(batch, readings, strict=True):
            reason = _too_long(sourced)
            results.append(
                Support(None, reason=reason) if reason else _verdict(sentences, model, unread)
            )
        progress(len(results), len(answers), "Reading the sources")
    return results


def _batches(answers: Sequence[Sourced]) -> Iterator[Sequence[Sourced]]:
    start = held = 0
    for end, sourced in enumerate(answers, 1):
        held += len(sourced.answer) + sum(map(len, sourced.sources))
        if held >= BATCH or end == len(answers):
            yield answers[start:end]
            start, held = end, 0


def _too_long(sourced: Sourced) -> str:
    if len(sourced.answer) > LONGEST_ANSWER:
        return f"The answer is longer than the {LONGEST_ANSWER:,} characters that are read."
    if sum(map(len, sourced.sources)) > LONGEST_SOURCES:
        return f"The sources are longer than the {LONGEST_SOURCES:,} characters that are read."
    return ""


def by_words(sourced: Sourced) -> list[Reading]:
    """Words settle only a whole copied sentence: one changed word can be a denial."""
    passages, language = Passages(sourced.sources), language_of(sourced.answer)
    readings = []
    for statement in statements(sourced.answer, sourced.question):
        parts = [Evidence(c, sourced.question, language, passages) for c in statement.claims]
        copy = passages.copies.get(wording(" ".join(statement.claims)))
        if copy is not None and parts:
            parts[0].chosen = [copy]
        readings.append(Reading(statement.sentence, parts, float(bool(parts)), copy is not None))
    return readings


def by_models(answers: Sequence[Sequence[Reading]], model: str, progress: Progress) -> None:
    left = [one for readings in answers for one in readings if one.parts and not one.copied]
    # Code is no small talk, and neither is a sentence longer than the encoder reads.
    talk = [one for one in left if one.sentence.kind != "code" and len(one.parts) == 1]
    for one, chance in zip(talk, heads.p_claims([one.sentence.text for one in talk]), strict=True):
        one.p_claims = float(chance)
    claims = [part for one in left for part in one.for_the_model]
    _drop_openings(claims)
    weigh(claims, model, progress)


def _drop_openings(claims: Sequence[Evidence]) -> None:
    """No source entails "According to the documents," or "I found nothing on that,"."""
    opened = [(one, found) for one in claims if (found := OPENING.match(one.claim))]
    chances = heads.p_claims([found[1] for _, found in opened])
    for (one, found), chance in zip(opened, chances, strict=True):
        if chance < JUST_TALK:
            one.claim = one.claim[found.end() :]


def _weakest(reading: Reading, model: str) -> tuple[float, Evidence]:
    parts = reading.for_the_model
    if not parts:
        return reading.settled, reading.parts[0]
    if pinned(model) == pinned(DEFAULT_NLI):
        chances = heads.shipped_head().of_claims(np.array([heads.features(p) for p in parts]))
    else:
        chances = expit([part.backed for part in parts])
    return float(chances.min()), parts[chances.argmin()]


def _verdict(readings: Sequence[Reading], model: str, unread: str) -> Support:
    unread = unread if any(one.parts and not one.copied for one in readings) else ""
    backings, chances, denied = [], [], -np.inf
    for reading in readings:
        said, chance, source, passage = reading.sentence, None, None, None
        if reading.copied or (reading.p_claims >= 0.5 and not unread):
            chance, part = _weakest(reading, model)
            chances.append(chance)
            if chance >= 0.5:
                source, passage = part.passages.quote(part.chosen, part.claim)
            chance, denied = round(chance, 4), max(denied, part.denied)
        backings.append(Backing(said.text, chance, source, passage, said.start, said.end))
    if unread:
        return Support(None, backings, unread)
    return Support(
        round(heads.of_answer(chances), 4) if chances else NO_CLAIM,
        backings,
        share=float(np.mean(chances)) if chances else 0.0,
        p_contradicted=float(expit(denied)),
        p_claims=max((one.p_claims for one in readings), default=0.0),
    )
