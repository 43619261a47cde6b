"""The report of any task type, from its questions alone. It serves `rubric` as it is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np
from django.utils.text import get_text_list

from analysis.arrays import Ints
from analysis.estimate import Estimate
from annotation.tasks.base import Answer, Task
from annotation.tasks.questions import Question
from models_app.judges.comparison import Comparison, compare
from reports.study.agreement import Axis
from reports.study.judgements import Judgements, chose
from reports.study.measures import Measure, Panel, Reading
from reports.study.pairing import Pairing
from reports.study.results import Part, Results

MAX_OPTIONS = 100


@dataclass
class TaskReport:
    task: Task
    directions: ClassVar[dict[str, int]] = {}
    """For each figure that has a good direction: 1 if more is good, -1 if less is."""

    def panels(self, said: Judgements) -> list[Panel]:
        return [panel for question in self.task.questions if (panel := panel_of(said, question))]

    def axes(self) -> list[Axis]:
        return [axis_of(question) for question in self.task.questions if question.level]

    def better(self, measure: Measure) -> int:
        """A figure's good direction, or 0. A scale is taken to rise towards good."""
        if (question := measure.question) and question.better:
            return 1 if question.better == "higher" else -1
        scale = question is not None and question.kind == "scale"
        return self.directions.get(measure.name.partition(":")[0], int(scale))

    def contenders(self, results: Results) -> dict[str, Ints]:
        """The bots that can be compared, each with its rows, in the order in which they came."""
        named = (bot for bot in results.bots.items() if bot[0] in results.data.bot_names)
        return dict(sorted(named, key=lambda bot: bot[1][0]))

    def comparable(self, results: Results) -> list[Measure]:
        """The figures on which they can be compared."""
        return list(results.measures.values())

    def pairing(self, results: Results, new: str, old: str) -> Pairing:
        rows = self.contenders(results)
        return Pairing(results, rows[new], rows[old], self.comparable(results))

    def is_whole(self, answer: Answer) -> bool:
        """Whether a verdict answers all that the figures need."""
        needed = (q for q in self.task.questions if q.required and q.kind != "text")
        return all(answer.get(question.name) is not None for question in needed)

    def preface(self, results: Results) -> Part:
        """What a reader must know before the figures."""
        return Part()

    def details(self, results: Results) -> Part:
        """What only this task has."""
        return Part()

    def compare(self, results: Results) -> dict[str, Comparison]:
        """The judge in use beside people."""
        data, verdicts = results.data, results.judgements.verdicts.rows()
        return compare(
            self.task,
            data.labels.rows(),
            verdicts,
            data.clusters.tolist(),
            data.source,
            data.weights,
        )

    def scores(self, compared: dict[str, Comparison]) -> Part:
        """The judge's scores that only this task has, with a tile for each."""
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
            if counts["items"] < counts["of"]:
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


def panel_of(said: Judgements, question: Question) -> Panel | None:
    """A mean, the share of yeses, or for each option the share of items where most chose it."""
    name, title, data = question.name, question.title, said.data
    if question.kind in ("scale", "count"):
        measures = [said.mean(f"{name}:mean", title, question)]
    elif question.kind == "yes_no":
        measures = [said.rate(f"{name}=yes", title, chose(name, True), question)]
    else:
        options = question.options[:MAX_OPTIONS]
        measures = [
            said.rate(f"{name}={o.value}", o.title, chose(name, o.value), question) for o in options
        ]
    among = None
    if not question.required:
        # Its figure is among the items where somebody answered it.
        among = np.where(data.judged & np.isnan(data.average(chose(name, None))), 0.0, 1.0)
    asked = (
        replace(m, question=question, people=Reading(m.people.values, among)) for m in measures
    )
    return Panel(title, tuple(asked), question.kind in ("choice", "choices")) if measures else None
