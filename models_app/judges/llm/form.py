"""A task's questions as a JSON object for a judge to fill in.

The answers come first and the reason last. After a reason, a model has talked itself into one
option, and the chances at its verdict are all near 0 or 1.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from analysis.errors import InputError
from annotation.tasks.base import Answer, Data, Task
from annotation.tasks.questions import Question
from models_app.judges.protocol import Chances, option_key

Path = tuple[str, ...]
"""The keys that lead to a value: a question, and below it a choice or a member of a grouping."""

Odds = Mapping[Any, float]
"""The chance of each value that a blank may take."""


@dataclass(frozen=True)
class Blank:
    question: Question
    path: Path

    @property
    def options(self) -> tuple[Any, ...]:
        """Empty where any text or any whole number will do."""
        question = self.question
        if question.kind == "choices":
            return (True, False)
        values = (True, False) if question.kind == "yes_no" else [o.value for o in question.options]
        return (*values, *([] if question.required or not values else [None]))


@dataclass(frozen=True)
class Form:
    task: Task
    data: Data
    """The item, as the judge is shown it."""

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        """As for people, a grouping stands in for its count."""
        grouped = any(q.kind == "grouping" for q in self.task.questions)
        asked = (q for q in self.task.questions if q.required or not grouped or q.kind != "count")
        # A taxonomy with no subtopics leaves that question with nothing to choose from.
        return tuple(q for q in asked if q.options or q.kind != "choice")

    @cached_property
    def reason(self) -> str:
        """The reason's key. No question's name begins with an underscore."""
        return "_reason" if any(q.name == "reason" for q in self.task.questions) else "reason"

    @cached_property
    def blanks(self) -> tuple[Blank, ...]:
        blanks: list[Blank] = []
        for q in self.questions:
            blanks += [Blank(q, (q.name, part)) for part in self.parts(q)] or [Blank(q, (q.name,))]
        return tuple(blanks)

    def parts(self, question: Question) -> list[str]:
        """The keys of a question that is answered part by part, so that each has a chance."""
        if question.kind == "choices":
            return [str(option.value) for option in question.options]
        if question.kind != "grouping":
            return []
        lists = (f.name for f in reversed(self.task.fields) if f.kind == "texts" and f.shown)
        return [str(n) for n, _ in enumerate(self.data.get(next(lists, "")) or (), start=1)]

    def schema(self) -> dict[str, Any]:
        """Only keywords that OpenAI's strict mode, vLLM, llama.cpp and Ollama all take."""
        answers = {question.name: self._schema(question) for question in self.questions}
        return _object(answers | {self.reason: {"type": "string"}})

    def _schema(self, question: Question) -> dict[str, Any]:
        kinds = {"choices": "boolean", "yes_no": "boolean", "text": "string"}
        one: dict[str, Any] = {"type": kinds.get(question.kind, "integer")}
        if question.is_list:
            return _object(dict.fromkeys(self.parts(question), one))
        if values := [option.value for option in question.options]:
            one = {"type": "integer" if isinstance(values[0], int) else "string", "enum": values}
        return one if question.required else {"anyOf": [one, {"type": "null"}]}

    def filled(self, answer: Answer, reason: str) -> dict[str, Any]:
        """An example's answer as the judge would give it. What people left tied is left out."""
        given: dict[str, Any] = {}
        for question in self.questions:
            value, parts = answer.get(question.name), self.parts(question)
            if value is None and (question.required or question.is_list):
                continue
            if question.kind == "choices":
                value = {part: part in map(str, value or ()) for part in parts}
            elif question.kind == "grouping":
                value = {part: group + 1 for part, group in zip(parts, value or (), strict=False)}
            given[question.name] = value
        return given | ({self.reason: reason} if reason else {})

    def answer(self, given: Mapping[str, Any]) -> Answer:
        """The filled form as a vote, held to all that a person's is. Raises InputError."""
        answer = {name: value for name, value in given.items() if name != self.reason}
        for question in self.questions:
            if self.skips(question, answer):
                answer[question.name] = None
            elif question.name not in answer and (question.required or question.kind != "text"):
                raise InputError(f"{question.name} is missing.")
            elif question.is_list and isinstance(parts := answer[question.name], dict):
                answer[question.name] = self._joined(question, parts)
        try:
            return self.task.clean_answer(answer, self.data)
        except InputError:
            # A remark where the page would offer no box for it spoils no verdict.
            remarks = (q.name for q in self.questions if q.kind == "text" and not q.required)
            return self.task.clean_answer(answer | dict.fromkeys(remarks), self.data)

    def skips(self, question: Question, answer: Mapping[str, Any]) -> bool:
        """Whether an earlier answer makes the page leave this question out."""
        return question.unless is not None and answer.get(question.unless[0]) == question.unless[1]

    def _joined(self, question: Question, given: Mapping[str, Any]) -> list[Any]:
        parts = self.parts(question)
        if set(given) != set(parts):
            raise InputError(f"{question.name} needs exactly the keys {', '.join(parts):.200}.")
        if question.kind == "grouping":
            return [given[part] for part in parts]
        return [part for part in parts if Question(part, "", "yes_no").clean(given[part])]

    def chances(self, odds: Mapping[Path, Odds], answer: Answer) -> Chances:
        chances: Chances = {}
        for blank in self.blanks:
            name, own = blank.question.name, odds.get(blank.path)
            if not own or blank.question.kind == "grouping" or self.skips(blank.question, answer):
                continue
            if blank.question.kind == "choices":
                chances.setdefault(name, {})[blank.path[1]] = round(own[True], 6)
            else:
                chances[name] = {
                    option_key(v): round(p, 6) for v, p in own.items() if v is not None
                }
        return {name: own for name, own in chances.items() if own}

    def allowed(self, blank: Blank, given: Mapping[str, Any]) -> tuple[Any, ...]:
        """The blank's options that fit the answers so far, as a subtopic must fit its topic."""
        name = blank.question.name
        if blank.question.required or blank.question.is_list:
            return blank.options
        rest = {q.name: self._any(q) for q in self.questions}
        fitting = (o for o in blank.options if self._fits({**rest, **given, name: o}))
        return tuple(fitting) or blank.options

    def _any(self, question: Question) -> Any:
        if question.is_list:
            return dict.fromkeys(self.parts(question), 1)
        first = next(iter(Blank(question, ()).options), "1")
        return first if question.required or question.unless else None

    def _fits(self, given: Mapping[str, Any]) -> bool:
        try:
            self.answer(given)
        except InputError:
            return False
        return True


def spelt(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def leaves(given: Mapping[str, Any], above: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Each value in the order written, after each key that leads to it."""
    for key, value in given.items():
        yield (*above, key), value
        if isinstance(value, dict):
            yield from leaves(value, (*above, key))


def _object(properties: Mapping[str, Any]) -> dict[str, Any]:
    keys = {"properties": properties, "required": list(properties), "additionalProperties": False}
    return {"type": "object", **keys}
