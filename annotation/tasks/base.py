"""What every task type declares, and the behaviour that most of them share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal

from analysis.errors import InputError
from annotation.tasks.questions import Question

Data = Mapping[str, Any]
"""An item's task fields, by name."""

Answer = dict[str, Any]
"""One annotator's reply: a value for each question, None where it does not apply."""


@dataclass(frozen=True)
class Field:
    """One column of an item."""

    name: str
    title: str
    kind: Literal["text", "texts"] = "text"
    required: bool = True
    shown: bool = True
    """Whether annotators see it."""
    generated: bool = False
    """A bot writes it. An item without it is a question that waits for an answer."""
    other_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Label:
    """An item's votes combined. A question with no majority is None and is named in `tied`."""

    values: Answer
    tied: tuple[str, ...] = ()


@dataclass(frozen=True)
class Example:
    """An item with its right answer, for the onboarding test and the panel of examples."""

    item: Data
    answer: Answer
    explanation: str = ""


@dataclass(frozen=True)
class Task:
    """A task type with one study's settings for it, such as a taxonomy or a rubric."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]

    config: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        raise NotImplementedError

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        raise NotImplementedError

    def guidelines(self) -> str:
        """The Markdown that a new study starts with."""
        raise NotImplementedError

    def onboarding(self) -> tuple[Example, ...]:
        """The test that a new study starts with."""
        raise NotImplementedError

    def clean_config(self) -> dict[str, Any]:
        """The settings to store, with defaults filled in. Raises InputError."""
        if self.config:
            raise InputError(f"The {self.name} task has no setting {next(iter(self.config))!r}.")
        return {}

    def clean_item(self, data: Data) -> dict[str, Any]:
        """Check what must hold between fields; each already has its kind. Raises InputError."""
        return dict(data)

    def awaits_answer(self, data: Data) -> bool:
        return any(f.generated and data.get(f.name) is None for f in self.fields)

    def cluster(self, data: Data) -> str:
        """The text that items of one cluster share, where the file names no cluster."""
        return str(data.get(self.fields[0].name))

    def headline(self, data: Data) -> str:
        """The item in one line, for lists."""
        value = data.get(self.fields[0].name) or ""
        return value if isinstance(value, str) else value[0]

    def present(self, data: Data, seed: int) -> dict[str, Any]:
        """What an annotator is sent. `seed` is fixed for an item and annotator, to shuffle by."""
        return {f.name: data[f.name] for f in self.fields if f.shown and f.name in data}

    def restore(self, answer: Answer, data: Data, seed: int) -> Answer:
        """Undo the shuffle of `present` in a cleaned answer."""
        return answer

    def clean_answer(self, answer: Mapping[str, Any], data: Data) -> Answer:
        """An answer from a page, a script or a file, in its stored form. Raises InputError."""
        names = [question.name for question in self.questions]
        for name in answer:
            if name not in names:
                raise InputError(f"{name!r} is not a question here. Use {', '.join(names)}.")
        return {q.name: q.clean(answer.get(q.name)) for q in self.questions}

    def combine(self, answers: Sequence[Answer]) -> Label:
        """The strict majority on each question but free text."""
        names = [q.name for q in self.questions if q.kind != "text"]
        return majorities({name: [a.get(name) for a in answers] for name in names})

    def misses(self, given: Answer, right: Answer) -> list[str]:
        """The questions on which two answers differ: grades onboarding and checks."""
        names = (q.name for q in self.questions if q.kind != "text")
        return [name for name in names if given.get(name) != right.get(name)]

    @property
    def choices_only(self) -> bool:
        """Whether two equal votes settle an item, so that a third can be saved."""
        return all(q.kind in ("choice", "choices", "yes_no") for q in self.questions)


def majorities(columns: Mapping[str, Sequence[Any]]) -> Label:
    """The value that more than half of each column holds."""
    values: Answer = {}
    tied = []
    for name, column in columns.items():
        counts = Counter(map(repr, column))  # Lists are not hashable.
        values[name] = None
        for value in column:
            if 2 * counts[repr(value)] > len(column):
                values[name] = value
                break
        else:
            tied.append(name)
    return Label(values, tuple(tied))
