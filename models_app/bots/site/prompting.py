"""Which of a study's items a bot is asked, in what words, and what the task lets it do."""

import hashlib
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from annotation.models import Item, Study
from annotation.tasks.base import Data, Field, Task
from models_app.bots.protocol import Prompt, Style, WithSources

_OF_THE_QUESTION = frozenset(
    (
        *("question", "questions", "context", "probe", "subject", "category", "difficulty"),
        *("topic", "subtopic", "language", "lang"),
        *("gold_answers", "gold_answer", "reference", "reference_answer", "expected_answer"),
    )
)
"""The columns of an answer's row that are known to describe its question, whoever answers."""


def answer_field(study: Study) -> Field | None:
    """What a bot writes in this study's task, if anything."""
    return next((field for field in study.task_type.fields if field.generated), None)


def answers_in_sets(study: Study) -> bool:
    """Whether an item holds several answers of one bot."""
    return any(field.generated and field.kind == "texts" for field in study.task_type.fields)


def is_quiz(study: Study) -> bool:
    """Whether the task's questions come with their correct answers."""
    return any(field.look == "aliases" for field in study.task_type.fields)


def usual_style(study: Study) -> Style:
    return "factual" if is_quiz(study) else "chat"


def has_questions(study: Study) -> bool:
    return answer_field(study) is not None and _asking(study).exists()


def sources(study: Study) -> Iterator[Item]:
    """Each question, and one imported answer to each other question."""
    first_kind: dict[bytes, str] = {}
    for item in _asking(study).only("study", "key", "kind", "cluster", "data").iterator(2000):
        if asked := prompts(study.task_type, item.data):
            mark = digest(repr((item.cluster, asked)))
            # The user's own questions keep their ids, even where two have the same words.
            if mark not in first_kind or first_kind[mark] == item.kind == Item.Kind.QUESTION:
                first_kind[mark] = item.kind
                yield item


def prompts(task: Task, data: Data, with_sources: bool = False) -> list[Prompt]:
    if not (data.get("question") or data.get("questions")):
        return []
    # Without its answers, a set asks a lone question once.
    asking = {name: value for name, value in data.items() if name != "answers"}
    return [
        WithSources(one.messages, one.sources) if with_sources else one.messages
        for one in task.as_messages(asking)
    ]


def inherited(source: Item, columns: Data) -> dict[str, Any]:
    """Those of a source's columns that a new bot's answer takes over.

    In another bot's row any other may be that bot's own: its sources, its grade, its latency.
    """
    only_asks = source.kind == Item.Kind.QUESTION and not source.bot
    return {
        name: value
        for name, value in columns.items()
        if only_asks or name.casefold() in _OF_THE_QUESTION
    }


def digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=12).digest()


def _asking(study: Study) -> QuerySet[Item]:
    imported = study.items.filter(generation__isnull=True).exclude(kind=Item.Kind.CHECK)
    return imported.filter(data__has_any_keys=["question", "questions"]).order_by("pk")
