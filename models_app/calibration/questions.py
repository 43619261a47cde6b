"""The questions of a run, their split, and the labels of the answers to them."""

import random
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.tasks.base import Data, asked
from annotation.tasks.conversations import Conversation, members, sources_of, spoken
from models_app.bots.protocol import BotSettings, Prompt, Reply, WithSources
from models_app.calibration.settings import MAX_QUESTIONS, MIN_QUESTIONS, Grader
from models_app.graders.answered import Answered
from models_app.graders.grade import grade
from models_app.graders.match import is_match, words

MATCH_NEEDS_GOLD = "The match rule needs gold answers. The learned grader also reads sources."
MIN_OF_EACH_CLASS = 5
TEST_SHARE = 0.2
VALIDATION_SHARE = 0.15
OPTIONAL_FIELDS = ("gold_answers", "context", "sources")


@dataclass(frozen=True)
class Question:
    text: str
    gold_answers: tuple[str, ...]
    cluster: str = ""
    verdicts: Mapping[str, bool] = field(default_factory=dict)  # People's, by answer.
    context: Sequence[Any] = ()
    sources: Sequence[Any] | None = None
    """Empty where the bot searched and found none."""

    @classmethod
    def of(cls, data: Data, cluster: str, verdicts: Mapping[str, bool]) -> "Question":
        """From the fields of a confidence item."""
        gold, context, sources = (members(data.get(name)) for name in OPTIONAL_FIELDS)
        return cls(data["question"], tuple(gold), cluster, verdicts, context, sources or None)

    @property
    def fields(self) -> dict[str, Any]:
        given = {name: list(own) for name in OPTIONAL_FIELDS if (own := getattr(self, name))}
        return {"question": self.text} | given

    def prompt(self, settings: BotSettings) -> Prompt:
        """A bot that is judged by the sources is always given them."""
        messages = Conversation(asked(self.fields)).messages
        if self.sources and (settings.with_sources or not self.gold_answers):
            return WithSources(messages, sources_of(self.sources))
        return messages if self.context else self.text

    def answered_from(self, reply: Reply) -> "Question":
        """With the sources that the bot found itself, which nobody has judged an answer by."""
        same = self.sources and list(reply.sources or ()) == list(self.sources)
        if reply.sources is None or same:
            return self
        verdicts = self.verdicts if self.gold_answers else {}
        return replace(self, sources=reply.sources, verdicts=verdicts)

    def answered(self, answer: str) -> Answered:
        """Without sources that do not decide whether it is right: reading them is slow."""
        sources = None if self.gold_answers else self.sources
        return Answered.of(self.fields | {"sources": sources, "answer": answer})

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

    @property
    def usable(self) -> bool:
        return bool(self.test and self.validation and self.calibrator)

    def sizes(self) -> dict[str, int]:
        return {part: len(indices) for part, indices in vars(self).items()}


def distinct(questions: Iterable[Question], finds_sources: bool = False) -> list[Question]:
    """Each question that can be graded, once, with the gold answers and verdicts of its repeats.

    A bot that `finds_sources` of its own can be graded on any question.
    """
    merged: dict[str, Question] = {}
    for question in questions:
        if not (question.gold_answers or question.sources or finds_sources):
            continue
        key = " ".join("\0".join(spoken(asked(question.fields))).casefold().split())
        first = merged.get(key, question)
        gold = tuple(dict.fromkeys(first.gold_answers + question.gold_answers))
        sources = first.sources or question.sources
        verdicts = {
            answer: verdict
            for one in (first, question)
            if (one.gold_answers if gold else one.sources == sources)
            for answer, verdict in one.verdicts.items()
        }
        merged[key] = replace(first, gold_answers=gold, verdicts=verdicts, sources=sources)
        if len(merged) > MAX_QUESTIONS:
            raise InputError(f"A run takes at most {MAX_QUESTIONS:,} questions. Give a sample.")
    if len(merged) < MIN_QUESTIONS:
        raise InputError(
            f"Too few labels: only {len(merged):,} different questions have a gold answer or "
            f"sources. A run needs {MIN_QUESTIONS}, and does well from about 2,000."
        )
    return list(merged.values())


def asking_for(questions: Iterable[Question], settings: BotSettings) -> BotSettings:
    """A quiz is answered briefly. A bot that answers from sources speaks as it would to users."""
    if all(one.gold_answers for one in questions):
        return replace(settings, brief=True)
    return replace(settings, with_sources=True)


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
    unjudged: dict[int, str]
    """Why an answer has no label, by its place. Its entry in `correct` means nothing."""


def label(
    questions: Sequence[Question],
    answers: Sequence[str],
    grader: Grader,
    progress: Progress = silent,
) -> Labels:
    """People's verdict where they judged this very answer, and otherwise the grader's."""
    pairs = list(zip(questions, answers, strict=True))
    if grader == "match":
        correct = [is_match(one.text, one.gold_answers, answer) for one, answer in pairs]
        unjudged = {
            at: MATCH_NEEDS_GOLD for at, one in enumerate(questions) if not one.gold_answers
        }
    else:
        grades = grade([one.answered(answer) for one, answer in pairs], progress=progress)
        correct = [bool(one.correct) for one in grades]
        unjudged = {at: one.reason for at, one in enumerate(grades) if one.correct is None}
    verdicts = [_verdict(one, answer) for one, answer in pairs]
    return Labels(
        [guess if said is None else said for said, guess in zip(verdicts, correct, strict=True)],
        [said is not None for said in verdicts],
        {at: reason for at, reason in unjudged.items() if verdicts[at] is None},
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
