"""The report of any task type, from its questions alone. It serves `rubric` as it is."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np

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
        start = f"Judged by {results.by(source)}, “{panel.title}”"
        end = f" for {bot}, the highest of any bot." if len(results.bots) > 1 else "."
        if panel.shares:
            return f"{start} gets “{measure.title}” on {figure.text()} of items{end}"
        if measure.percent:
            return f"{start} gets a yes on {figure.text()} of items{end}"
        return f"{start} averages {figure.text(False)}{end}"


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


def _yes_or_no(data: StudyData, question: Question, reduce: Reduce) -> Reading:
    """An optional question's rate is among the items where somebody answered it."""
    if question.required:
        return Reading(data.majority(reduce))
    unanswered = data.judged & np.isnan(data.average(reduce))
    return Reading(data.majority(reduce), np.where(unanswered, 0.0, 1.0))


def shares_of(data: StudyData, question: Question, guesses: Answers | None = None) -> Panel:
    """The share of items on which a majority chose each option. `guesses` are a model's answers."""
    measures = (
        Measure(
            f"{question.name}={option.value}",
            option.title,
            _yes_or_no(data, question, chose(question.name, option.value)),
            Reading(guesses.numbers(chose(question.name, option.value))) if guesses else None,
        )
        for option in question.options[:MAX_OPTIONS]
    )
    return Panel(question.title, tuple(measures), shares=True)


def _panels(data: StudyData, question: Question) -> list[Panel]:
    def value(answer: Answer) -> Any:
        return answer.get(question.name)

    if question.kind in ("choice", "choices"):
        return [shares_of(data, question)]
    if question.kind == "yes_no":
        measure = Measure(f"{question.name}=yes", question.title, _yes_or_no(data, question, value))
    elif question.kind in ("scale", "count"):
        points = [float(option.value) for option in question.options] or [0, float("inf")]
        reading = Reading(data.average(value))
        measure = Measure(
            f"{question.name}:mean", question.title, reading, scale=(points[0], points[-1])
        )
    else:
        return []
    return [Panel(question.title, (measure,))]
