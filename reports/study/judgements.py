"""The one path from votes and verdicts to a measure: a function of an answer, applied to both."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from analysis.arrays import Floats, Ints
from annotation.tasks.questions import Question
from models_app.judges.protocol import option_key
from models_app.models.runs import Run
from reports.study.data import Reduce, StudyData
from reports.study.measures import Measure, Reading
from reports.study.randomness import randomness_of


def chose(name: str, option: object) -> Reduce:
    """Whether an answer to the question `name` is, or holds, the option."""

    def reduce(answer: dict[str, Any]) -> bool | None:
        value = answer.get(name)
        return None if value is None else option in (value if isinstance(value, list) else [value])

    return reduce


class Judgements:
    """People's votes, the verdicts of the judge in use, and the chances of the one to correct."""

    def __init__(self, data: StudyData) -> None:
        self.data = data
        self.run = Run.objects.in_use(data.study)
        self.randomness = randomness_of(data, self.run)
        self.verdicts, judges = data.predictions(self.run, "answer"), self.randomness.judges
        frozen = self.randomness.run != self.run
        self._said = data.predictions_by_batch(judges, "answer") if frozen else self.verdicts
        self._chances = data.predictions_by_batch(judges, "chances")
        self._spreads: dict[str, list[tuple[Any, Floats]]] = {}

    def has_chances(self, rows: Ints) -> bool:
        """Whether the judge says how sure it is of any of these."""
        return any(self._chances.distinct[code] for code in np.unique(self._chances.codes[rows]))

    def rate(self, name: str, title: str, reduce: Reduce, *reads: Question) -> Measure:
        """The share of items on which most say yes. `reduce` looks at the questions in `reads`."""
        return self._measure(name, title, self.data.majority(reduce), reduce, reads)

    def mean(self, name: str, title: str, question: Question, least: float = 0) -> Measure:
        """Of a scale, or of a count from `least` to the most that anybody gave."""

        def value(answer: dict[str, Any]) -> Any:
            return answer.get(question.name)

        measure = self._measure(name, title, self.data.average(value), value, [question])
        seen = (self.data.votes.numbers(value), measure.people.values, measure.model.values)
        points = [float(option.value) for option in question.options]
        points = points or [least, float(np.nanmax(np.concatenate(seen), initial=least + 1))]
        return replace(measure, scale=(points[0], points[-1]))

    def _measure(
        self, name: str, title: str, people: Floats, reduce: Reduce, reads: Sequence[Question]
    ) -> Measure:
        model, chances = self.verdicts.numbers(reduce), self._expected(reduce, reads)
        return Measure(name, title, Reading(people), Reading(model), Reading(chances))

    def _expected(self, reduce: Reduce, reads: Sequence[Question]) -> Floats:
        """The mean over every answer that the judge might give, with questions independent."""
        said, spreads = self._said.numbers(reduce), [self._spread(one) for one in reads]
        if not any(self._chances.distinct) or not all(spreads):
            return said
        total = np.zeros(len(said))
        for picks in product(*spreads):
            values, chances = zip(*picks, strict=True)
            if outcome := reduce({q.name: value for q, value in zip(reads, values, strict=True)}):
                total += outcome * np.prod(chances, axis=0)
        unknown = np.isnan([spread[0][1] for spread in spreads]).any(axis=0)
        return np.where(unknown, said, total)

    def _spread(self, question: Question) -> list[tuple[Any, Floats]]:
        """Each value of a question, with its chance on each item: NaN where nothing says."""
        if question.name in self._spreads or not any(self._chances.distinct):
            return self._spreads.get(question.name, [])
        given = [(one or {}).get(question.name, {}) for one in self._chances.distinct]
        values: list[Any] = [option.value for option in question.options]
        if question.kind == "yes_no":
            values = [True, False]
        keys = [option_key(value) for value in values]
        if question.kind == "count":
            keys = sorted({key for one in given for key in one})
            values = [float(key) for key in keys]
        chances = np.array([[one.get(key) for key in keys] for one in given], dtype=float)
        chances = chances[self._chances.codes].T
        picked = np.array([self._said.numbers(chose(question.name, v)) == 1 for v in values])
        unlisted, several = np.isnan(chances), question.kind == "choices"
        if values:
            # What the listed options leave over goes to the judge's pick, or else to the others.
            heirs = unlisted & (picked | (not several and ~(picked & unlisted).any(axis=0)))
            rest = (1 - np.nansum(chances, axis=0)).clip(0) / heirs.sum(axis=0).clip(1)
            chances = np.where(unlisted, heirs * (1 if several else rest), chances)
            chances[:, unlisted.all(axis=0) & ~picked.any(axis=0)] = np.nan
        spread = [([v] if several else v, own) for v, own in zip(values, chances, strict=True)]
        return self._spreads.setdefault(question.name, spread)
