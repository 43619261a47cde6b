"""The questions of a run, their split, and the labels of the answers to them."""

import random
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from analysis.errors import InputError
from analysis.progress import Progress, silent
from models_app.calibration.settings import MAX_QUESTIONS, MIN_QUESTIONS, Grader
from models_app.graders.answered import Answered
from models_app.graders.grade import grade
from models_app.graders.match import is_match, words

MIN_OF_EACH_CLASS = 5
TEST_SHARE = 0.2
VALIDATION_SHARE = 0.15


@dataclass(frozen=True)
class Question:
    text: str
    gold_answers: tuple[str, ...]
    cluster: str = ""
    verdicts: Mapping[str, bool] = field(default_factory=dict)  # People's, by answer.

    @property
    def group(self) -> str:
        """What a split keeps together and an interval resamples."""
        return self.cluster or self.text


@dataclass(frozen=True)
class Split:
    """Indices of questions. No question, and no cluster, is in two parts."""

    test: list[int]
    validation: list[int]  # Stops training early and sets thresholds.
    tuning: list[int]  # Teaches the controllable bot its tones.
    calibrator: list[int]

    def without(self, gone: Container[int]) -> "Split":
        return Split(*([at for at in part if at not in gone] for part in vars(self).values()))

    def sizes(self) -> dict[str, int]:
        return {part: len(indices) for part, indices in vars(self).items()}


def distinct(questions: Iterable[Question]) -> list[Question]:
    """Each question that can be graded, once, with the gold answers and verdicts of its repeats."""
    merged: dict[str, Question] = {}
    for question in questions:
        if not question.gold_answers:
            continue
        key = " ".join(question.text.casefold().split())
        first = merged.get(key, question)
        gold = tuple(dict.fromkeys(first.gold_answers + question.gold_answers))
        verdicts = {**first.verdicts, **question.verdicts}
        merged[key] = Question(first.text, gold, first.cluster, verdicts)
        if len(merged) > MAX_QUESTIONS:
            raise InputError(f"A run takes at most {MAX_QUESTIONS:,} questions. Give a sample.")
    if len(merged) < MIN_QUESTIONS:
        raise InputError(
            f"Too few labels: only {len(merged):,} different questions have a gold answer. A run "
            f"needs {MIN_QUESTIONS}, and does well from about 2,000."
        )
    return list(merged.values())


def split(questions: Sequence[Question], seed: int, tuning: int = 0) -> Split:
    """Test and validation depend on the seed alone, so calibration and control share them."""
    clusters = defaultdict(list)
    for index, question in enumerate(questions):
        clusters[question.group].append(index)
    order = [clusters[name] for name in sorted(clusters)]
    random.Random(seed).shuffle(order)
    parts = []
    for size in (TEST_SHARE * len(questions), VALIDATION_SHARE * len(questions), tuning):
        part: list[int] = []
        while order and len(part) < size:
            part += order.pop()
        parts.append(sorted(part))
    if not order:
        raise InputError(
            f"The questions fall into only {len(clusters)} clusters, too few to keep training and "
            "test apart. Give more, or leave out the cluster column."
        )
    test, validation, tuned = parts
    return Split(test, validation, tuned, sorted(index for rest in order for index in rest))


@dataclass(frozen=True)
class Labels:
    correct: list[bool]
    by_people: list[bool]


def label(
    questions: Sequence[Question],
    answers: Sequence[str],
    grader: Grader,
    progress: Progress = silent,
) -> Labels:
    """People's verdict where they judged this very answer, and otherwise the grader's."""
    pairs = list(zip(questions, answers, strict=True))
    if grader == "match":
        graded = [is_match(asked.text, asked.gold_answers, answer) for asked, answer in pairs]
    else:
        answered = [Answered(asked.text, asked.gold_answers, answer) for asked, answer in pairs]
        graded = [one.correct for one in grade(answered, progress=progress)]
    verdicts = [_verdict(asked, answer) for asked, answer in pairs]
    return Labels(
        [guess if said is None else said for said, guess in zip(verdicts, graded, strict=True)],
        [said is not None for said in verdicts],
    )


def _verdict(question: Question, answer: str) -> bool | None:
    same = (said for judged, said in question.verdicts.items() if words(judged) == words(answer))
    return next(same, None)


def require_both_classes(correct: Sequence[bool]) -> None:
    right = sum(correct)
    if min(right, len(correct) - right) < MIN_OF_EACH_CLASS:
        cure = "easier questions or a stronger bot" if 2 * right < len(correct) else "harder ones"
        raise InputError(
            f"The labels are nearly all of one class: {right:,} of the {len(correct):,} training "
            f"answers are correct. A calibrator needs {MIN_OF_EACH_CLASS} correct and "
            f"{MIN_OF_EACH_CLASS} incorrect ones. Give more questions, or {cure}."
        )
