"""The report of any task type, from its questions alone. It serves `rubric` as it is."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np
from django.utils.text import get_text_list

from analysis.estimate import Estimate
from annotation.tasks.base import Answer, Task
from annotation.tasks.questions import Question
from reports.study.agreement import Axis
from reports.study.data import Answers, Reduce, StudyData
from reports.study.measures import Measure, Panel, Reading
from reports.study.results import Part, Results

MAX_OPTIONS = 100


@dataclass(frozen=True)
class TaskReport:
    task: Task
    run_kind: ClassVar[str] = ""
    """The kind of run whose predictions stand beside people's votes."""

    def panels(self, data: StudyData, predictions: Answers | None) -> list[Panel]:
        return [panel for question in self.task.questions for panel in _panels(data, question)]

    def axes(self) -> list[Axis]:
        return [axis_of(question) for question in self.task.questions if question.level]

    def details(self, results: Results) -> Part:
        """What only this task has."""
        return Part()

    def finding(self, results: Results) -> str:
        """The sentence that leads the report. Some item has been judged, by people or a model."""
        if not results.panels:
            return "This study asks only for free text, which the export of its votes holds."
        panel = results.panels[0]
        found = [
            (figure.value, bot, measure, source, figure)
            for measure in panel.measures
            for bot, source, figure in leaders(results, measure.name)
        ]
        if not found:
            return f"There is no figure for “{panel.title}”, because its votes are tied or empty."
        _, bot, measure, source, figure = max(found, key=lambda one: one[0] or 0)
        top = [one for one in found if level(one[4], figure)]
        options = dict.fromkeys(f"“{one[2].title}”" for one in top if one[1] == bot)
        start = f"Judged by {results.by(source)}, “{panel.title}”"
        end = ""
        if measure.optional and source != "model":
            counts = results.answered(bot, measure)
            end = f" where it was answered ({counts['items']:,} of the {counts['of']:,} judged)"
        if len(results.bots) > 1:
            rivals = [one[1] for one in top if one[2] is measure and one[1] != bot]
            place = f"level with {listed(rivals)}" if rivals else "the highest of any bot"
            end += f" for {bot}, {place}"
        if panel.shares:
            each = " each" * (len(options) > 1)
            return f"{start} gets {listed(options)}{each} on {figure.text()} of items{end}."
        if measure.percent:
            return f"{start} gets a yes on {figure.text()} of items{end}."
        return f"{start} averages {figure.text(False)}{end}."


def level(one: Estimate, other: Estimate) -> bool:
    """Whether two figures are a dead heat, which has no winner."""
    return one.value is not None and other.value is not None and abs(one.value - other.value) < 1e-9


def listed(names: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    names = list(names)
    return get_text_list(names if len(names) <= 5 else [*names[:4], "others"], "and")


def report_for(task: Task) -> TaskReport:
    name = f"{__package__}.{task.name}"
    report: TaskReport = (import_module(name).REPORT if find_spec(name) else TaskReport)(task)
    return report


def leaders(results: Results, name: str) -> list[tuple[str, str, Estimate]]:
    """(bot, source, figure) from the highest down, all from one source."""
    source = results.lead_source([figures[name] for figures in results.figures.values()])
    found = [(bot, source, figures[name][source]) for bot, figures in results.figures.items()]
    return sorted(
        (one for one in found if one[2].value is not None), key=lambda one: -(one[2].value or 0)
    )


def axis_of(question: Question) -> Axis:
    def label(answer: Answer) -> Any:
        value = answer.get(question.name)
        if isinstance(value, list):
            return frozenset(value) if question.level == "set" else tuple(value)
        return value

    assert question.level is not None
    return Axis(question.name, question.title, question.level, label)


def chose(name: str, option: object) -> Reduce:
    """Whether an answer to the question `name` is, or holds, the option."""

    def reduce(answer: Answer) -> bool | None:
        value = answer.get(name)
        return None if value is None else option in (value if isinstance(value, list) else [value])

    return reduce


def _reading(data: StudyData, question: Question, reduce: Reduce) -> Reading:
    """An optional question's figure is among the items where somebody answered it."""
    means = data.average(reduce)
    values = means if question.kind in ("scale", "count") else data.majority(reduce)
    answered = np.where(data.judged & np.isnan(means), 0.0, 1.0)
    return Reading(values, None if question.required else answered)


def shares_of(data: StudyData, question: Question, guesses: Answers | None = None) -> Panel:
    """The share of items on which a majority chose each option. `guesses` are a model's answers."""
    measures = (
        Measure(
            f"{question.name}={option.value}",
            option.title,
            _reading(data, question, chose(question.name, option.value)),
            Reading(guesses.numbers(chose(question.name, option.value))) if guesses else None,
            question=question,
        )
        for option in question.options[:MAX_OPTIONS]
    )
    return Panel(question.title, tuple(measures), shares=True)


def _panels(data: StudyData, question: Question) -> list[Panel]:
    def value(answer: Answer) -> Any:
        return answer.get(question.name)

    if question.kind in ("choice", "choices"):
        return [shares_of(data, question)]
    if question.kind not in ("yes_no", "scale", "count"):
        return []
    reading, name, scale = _reading(data, question, value), f"{question.name}=yes", None
    if question.kind != "yes_no":
        points = [float(option.value) for option in question.options]
        points = points or [0, float(np.nanmax(reading.values, initial=1))]
        name, scale = f"{question.name}:mean", (points[0], points[-1])
    return [
        Panel(
            question.title,
            (Measure(name, question.title, reading, scale=scale, question=question),),
        )
    ]
