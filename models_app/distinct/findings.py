"""What the pipeline takes and gives. Light enough for the web process to import."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from annotation.tasks.distinct import Distinct
from models_app.distinct.sets import AnswerSet, Count


@dataclass(frozen=True)
class Exchange:
    """Something said to a bot, and its reply if there is one."""

    question: str
    answer: str | None = None
    bot: str = ""
    group: str = ""
    """Names its paraphrase set, where that is known."""
    topic: str = ""
    """Spares classifying it."""


def exchanges_of(fields: Mapping[str, Any], group: str) -> list[Exchange]:
    """Those in the fields of a `distinct` item. A lone one, as from a log, gets no group."""
    each = Distinct().as_messages(fields)
    return [Exchange(c.question, c.reply, c.bot, group if len(each) > 1 else "") for c in each]


@dataclass(frozen=True)
class QuestionGroup:
    question: str
    """The most central wording."""
    name: str
    topic: str
    exchanges: list[int]


@dataclass(frozen=True)
class Finding:
    """One bot's answers to one question."""

    group: QuestionGroup
    bot: str
    exchanges: list[int]
    """Less those that step 4 dropped."""
    answers: AnswerSet
    count: Count

    def as_json(self) -> dict[str, Any]:
        about = {"question": self.group.question, "name": self.group.name, "bot": self.bot}
        return about | {
            "topic": self.group.topic,
            "questions": list(self.answers.questions),
            "answers": list(self.answers.answers),
            **self.count.as_json(),
        }


@dataclass(frozen=True)
class Inconsistencies:
    groups: list[QuestionGroup]
    """Every question, even one asked once. Turns that ask nothing are in none."""
    findings: list[Finding]
    """For each question that a bot answered twice or more, worst first."""
    dropped: int
    """Answers that step 4 removed."""
    seconds: dict[str, float]


def severity(count: Count) -> float:
    """Orders findings: the rival answers, evasions aside, and then how evenly they are split."""
    if not count.is_known:
        return 0
    read = [cluster for cluster in count.clusters if cluster is not None]
    sizes = Counter(cluster for cluster in read if cluster != count.evasions)
    return len(sizes) + 1 - max(sizes.values(), default=len(read)) / len(read)
