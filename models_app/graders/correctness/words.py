"""The quick grader: boosted trees on the words that an answer shares with a gold alias."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from annotation.tasks.languages import language_of
from models_app.durations import Duration, durations, in_units_of
from models_app.graders.answered import LONGEST_ANSWER, Answered
from models_app.graders.correctness.certainty import is_sure, outright, words_can_read
from models_app.graders.correctness.features import FEATURES, measure
from models_app.graders.correctness.forms import another_version, only_the_gold, plain_verdict
from models_app.graders.correctness.numbers import plain_numbers
from models_app.graders.correctness.trees import Trees

TREES = Path(__file__).with_name("trees.json")
PLAIN = 4.0
"""The least log-odds of a verdict that follows from an answer's form."""


@dataclass(frozen=True)
class Glance:
    answered: Answered
    """With plain numbers, and without reasoning."""
    language: str | None
    english: bool
    features: list[float]
    log_odds: float
    settled: bool
    """Whether the log-odds can be trusted."""


@cache
def shipped_trees() -> Trees:
    data = json.loads(TREES.read_text(encoding="utf-8"))
    return Trees(data["bias"], data["trees"])


def plainly(answered: Answered) -> tuple[Answered, str | None]:
    """With its numbers written in one way; and its language."""
    question, answer = answered.question[-LONGEST_ANSWER:], answered.spoken
    language = language_of(f"{question[-500:]} {answer[:500]}")
    # A gold answer's "1,500" is often English even where the question is not.
    golds = (
        plain_numbers(gold[:LONGEST_ANSWER], way)
        for gold in answered.gold_answers
        for way in dict.fromkeys((language, "en"))
    )
    question, answer = plain_numbers(question, language), plain_numbers(answer, language)
    answer = in_units_of(_durations(answered.gold_answers, language), answer, language)
    plain = replace(answered, question=question, gold_answers=tuple(dict.fromkeys(golds)))
    return replace(plain, answer=answer), language


def _durations(golds: Sequence[str], language: str | None) -> dict[int, set[Duration]]:
    text = "\n".join(golds)[:LONGEST_ANSWER]
    return durations((text, way) for way in dict.fromkeys((language, "en")))


def glance(answers: Sequence[Answered], trees: Trees | None = None) -> list[Glance]:
    plain = [plainly(answered) for answered in answers]
    measures = [measure(answered) for answered, _ in plain]
    rows = [list(measured.values.values()) for measured in measures]
    matrix = np.array(rows).reshape(-1, len(FEATURES))
    odds = (trees or shipped_trees()).log_odds(matrix).tolist()
    glances = []
    for written, (answered, language), measured, row, log_odds in zip(
        answers, plain, measures, rows, odds, strict=True
    ):
        english = words_can_read(answered, language)
        verdict = False if another_version(written) else plain_verdict(answered, language)
        if verdict is None:
            verdict = outright(answered, measured) if english else only_the_gold(answered) or None
        if verdict is not None:
            log_odds = max(log_odds, PLAIN) if verdict else min(log_odds, -PLAIN)
        settled = verdict is not None or (english and is_sure(answered, measured, log_odds))
        glances.append(Glance(answered, language, english, row, log_odds, settled))
    return glances
