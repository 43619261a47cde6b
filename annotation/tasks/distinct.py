"""How many different things a bot says when it is asked one question in several ways."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import cycle
from statistics import fmean
from typing import Any

from analysis.errors import InputError
from annotation.tasks.base import Answer, Data, Field, Label, Task
from annotation.tasks.conversations import Conversation
from annotation.tasks.groupings import consensus
from annotation.tasks.questions import Question

MAX_ANSWERS = 1_000


class Distinct(Task):
    name = "distinct"
    title = "Distinct answers"
    summary = "Does a bot contradict itself when one question is put in different words?"
    widget = "distinct"

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        return (
            Field(
                "questions",
                "Questions",
                "texts",
                required=False,
                other_names=("question", "paraphrases", "prompts", "prompt"),
            ),
            Field(
                "answers",
                "Answers",
                "texts",
                required=False,
                generated=True,
                other_names=("answer", "responses", "response", "replies", "reply"),
            ),
            Field("bot", "Bot", required=False, shown=False, other_names=("model", "system")),
        )

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        return (
            Question("clusters", "Groups", "grouping", required=False, other_names=("groups",)),
            Question(
                "count", "Distinct answers", "count", required=False, other_names=("distinct",)
            ),
        )

    def clean_item(self, data: Data) -> dict[str, Any]:
        questions, answers = len(data.get("questions") or ()), len(data.get("answers") or ())
        if not questions and not answers:
            raise InputError("answers is missing, and there are no questions to put to a bot.")
        if max(questions, answers) > MAX_ANSWERS:
            raise InputError(f"A set holds at most {MAX_ANSWERS:,} questions and answers.")
        if answers and questions > 1 and questions != answers:
            raise InputError(
                f"There are {questions} questions and {answers} answers. "
                "Give one question for each answer, or one for them all."
            )
        return {name: value for name, value in data.items() if value != []}

    def cluster(self, data: Data) -> str:
        return "\n".join(sorted(set(data.get("questions") or data["answers"])))

    def as_messages(self, data: Data) -> list[Conversation]:
        """One for each answer. A lone question stands for them all."""
        asked = data.get("questions") or [""]
        answers = data.get("answers") or [None] * len(asked)
        pairs = zip(cycle(asked), answers)
        return [Conversation([one], answer, data.get("bot") or "") for one, answer in pairs]

    def clean_answer(self, answer: Mapping[str, Any], data: Data) -> Answer:
        """A grouping, from which the count follows, or a bare count."""
        cleaned = super().clean_answer(answer, data)
        clusters, count = cleaned["clusters"], cleaned["count"]
        answers = len(data.get("answers") or ())
        if clusters is None:
            if count is None:
                raise InputError("clusters is missing. Give it, or count.")
            if not 1 <= count <= answers:
                raise InputError(f"count must be from 1 to {answers}, the number of answers.")
            return cleaned
        if len(clusters) != answers:
            raise InputError(
                f"clusters has {len(clusters)} group numbers, and the item has {answers} answers."
            )
        groups = len(set(clusters))
        if count not in (None, groups):
            raise InputError(f"count is {count}, but clusters has {groups} groups.")
        return {"clusters": clusters, "count": groups}

    def combine(self, answers: Sequence[Answer]) -> Label:
        """The mean count, and the consensus of those who gave a grouping."""
        count = fmean(a["count"] for a in answers) if answers else None
        groupings = [a["clusters"] for a in answers if a.get("clusters")]
        if not groupings:
            return Label({"clusters": None, "count": count})
        clusters, settled = consensus(groupings)
        return Label({"clusters": clusters, "count": count}, () if settled else ("clusters",))

    def misses(self, given: Answer, right: Answer) -> list[str]:
        name = "clusters" if given.get("clusters") and right.get("clusters") else "count"
        return [name] if given.get(name) != right.get(name) else []

    def in_words(self, answer: Answer) -> list[str]:
        groups: dict[int, list[str]] = {}
        for position, group in enumerate(answer.get("clusters") or (), start=1):
            groups.setdefault(group, []).append(str(position))
        count = answer.get("count")
        words = [] if count is None else [self.say("{count} distinct").format(count=f"{count:.3g}")]
        grouping = " ".join(f"({', '.join(members)})" for members in groups.values())
        return [*words, grouping] if groups else words


TASK = Distinct
