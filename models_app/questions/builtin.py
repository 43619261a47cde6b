"""Factual questions with settled answers, written for Sayso by a language model."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import zip_longest

import yaml


@dataclass(frozen=True)
class Question:
    id: str
    question: str
    gold_answers: tuple[str, ...]
    subject: str
    difficulty: str


@cache
def builtin_questions() -> tuple[Question, ...]:
    """Every question, dealt so that the first n cover all subjects and difficulties."""
    text = files(__package__).joinpath("facts.yaml").read_text(encoding="utf-8")
    # BaseLoader keeps every value as text, so that a year or "No" is not converted.
    subjects = yaml.load(text, yaml.BaseLoader)
    piles = [
        [
            Question(f"{subject}-{level}-{n}", question, tuple(gold.split(" | ")), subject, level)
            for n, (question, gold) in enumerate(levels[level].items(), start=1)
        ]
        for level in ("easy", "medium", "hard")
        for subject, levels in subjects.items()
    ]
    return tuple(question for row in zip_longest(*piles) for question in row if question)
