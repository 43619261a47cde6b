"""A study's onboarding test, and the grading of an attempt at it."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import orjson

from analysis.errors import InputError
from annotation.models import Annotator, Study
from annotation.tasks.base import Answer, Example

ATTEMPTS = 2


@dataclass(frozen=True)
class Miss:
    number: int
    example: Example
    given: Answer
    questions: list[str]


def onboarding_items(study: Study) -> list[Example]:
    """Leaves out items whose answer no longer fits the questions. The editor shows those."""
    usable = []
    for raw in study.onboarding:
        with suppress(InputError):
            usable.append(study.task_type.clean_example(raw))
    return usable


def shown_items(study: Study) -> list[dict[str, Any]]:
    """The test without its answers. Nothing is shuffled, so that explanations can name a side."""
    return [study.task_type.present(example.item, 0) for example in onboarding_items(study)]


def edition(study: Study) -> str:
    """Differs once the test has been edited. Keyed, or it would confirm guessed answers."""
    text = orjson.dumps([study.onboarding, study.config], option=orjson.OPT_SORT_KEYS)
    return hashlib.blake2b(text, key=study.secret.encode(), digest_size=8).hexdigest()


def grade(study: Study, answers: Any) -> list[Miss]:
    """Every item on which some question was missed."""
    task, examples = study.task_type, onboarding_items(study)
    if not isinstance(answers, list) or len(answers) != len(examples):
        raise InputError(f"answers must be a list of {len(examples)}, one for each test item.")
    misses = []
    for number, (example, answer) in enumerate(zip(examples, answers, strict=True), start=1):
        try:
            if not isinstance(answer, dict):
                raise InputError("The answer must be an object with a value for each question.")
            given = task.clean_answer(answer, example.item)
        except InputError as error:
            raise InputError(f"Test item {number}: {error}") from error
        if missed := task.misses(given, example.answer):
            misses.append(Miss(number, example, given, missed))
    return misses


def last_misses(annotator: Annotator) -> list[Miss]:
    """What the latest attempt missed, unless the test has changed since."""
    attempts = annotator.onboarding_attempts
    if not attempts or attempts[-1]["edition"] != edition(annotator.study):
        return []
    return grade(annotator.study, attempts[-1]["answers"])
