"""A judge's verdicts beside people's labels, question by question."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from statistics import fmean
from typing import Any

from analysis.arrays import Values
from analysis.classification import classification_scores
from analysis.estimate import Estimate, Source
from analysis.rates import mean, rate
from annotation.tasks.base import Answer, Task
from annotation.tasks.confidence import Confidence, is_correct
from annotation.tasks.questions import Question
from annotation.tasks.topic import Topic
from annotation.taxonomy import Taxonomy

NO_LABELS = "No item has both a verdict and people’s label yet."
NO_SUBTOPICS = "No item has both the right topic and a subtopic in the reference."
NEVER_JUDGE = Estimate.undefined("The judge never said so.")
NEVER_PEOPLE = Estimate.undefined("People never said so.")

Pair = tuple[Any, Any]
"""People's value and the judge's. None is no opinion."""


@dataclass(frozen=True)
class Axis:
    """One thing on which a judge can agree with people: as a rule, a question as it stands."""

    name: str
    title: str
    classes: dict[Any, str]
    """Each value's title. Empty where the values cannot be listed."""
    read: Callable[[Answer, Answer], Pair]
    numeric: bool = False
    empty: str = NO_LABELS

    def against(
        self,
        labels: Sequence[Answer | None],
        verdicts: Sequence[Answer | None],
        clusters: Sequence[Any],
        source: Source = "people",
        weights: Values | None = None,
    ) -> "Comparison":
        """The three have a row for each item. `source` is that of the labels.

        `weights` are the inverses of the items' chances of having a label, where those differ.
        """
        both = enumerate(zip(labels, verdicts, strict=True))
        read = ((row, self.read(label, said)) for row, (label, said) in both if label and said)
        pairs = {row: pair for row, pair in read if None not in pair}
        return Comparison(self, pairs, clusters, source, weights)


@dataclass(frozen=True)
class Comparison:
    axis: Axis
    pairs: dict[int, Pair]
    """By row, for the items on which both have an opinion."""
    clusters: Sequence[Any]
    source: Source
    weights: Values | None = None

    @cached_property
    def differing(self) -> list[int]:
        """The rows on which the two differ. A mean count differs from half a step on."""
        if self.axis.numeric:
            return [row for row, (true, said) in self.pairs.items() if abs(true - said) >= 0.5]
        return [row for row, (true, said) in self.pairs.items() if true != said]

    @cached_property
    def agreed(self) -> list[bool]:
        missed = set(self.differing)
        return [row not in missed for row in self.pairs]

    @cached_property
    def agreement(self) -> Estimate:
        return rate(
            self.agreed,
            self.own_clusters,
            weights=self.own_weights,
            source=self.source,
            empty=self.axis.empty,
        )

    def on(self, rows: Iterable[int]) -> "Comparison":
        return replace(self, pairs={row: self.pairs[row] for row in rows})

    def precision(self, value: Any) -> Estimate:
        some = self.on(row for row, (_, said) in self.pairs.items() if said == value)
        return some.agreement if some.pairs or not self.pairs else NEVER_JUDGE

    def recall(self, *values: Any) -> Estimate:
        some = self.on(row for row, (true, _) in self.pairs.items() if true in values)
        return some.agreement if some.pairs or not self.pairs else NEVER_PEOPLE

    def counts(self, classes: Sequence[Any]) -> list[list[int]]:
        """`counts[i][j]` items are `classes[i]` to people and `classes[j]` to the judge."""
        nearest = round if self.axis.numeric else lambda value: value
        seen = Counter((true, nearest(said)) for true, said in self.pairs.values())
        return [[seen[true, said] for said in classes] for true in classes]

    def class_scores(self) -> dict[str, Estimate]:
        """`accuracy`, `macro_f1` and `weighted_f1`."""
        return classification_scores(
            self.people, self.judge, self.own_clusters, weights=self.own_weights, source=self.source
        )

    def errors(self) -> dict[str, Estimate]:
        """Of numbers: the judge's `mse`, and the `constant_guess_mse` that it has to beat."""
        constant = [fmean(self.people or [0], self.own_weights or None)] * len(self.pairs)
        return {
            name: mean(
                [(true - guess) ** 2 for true, guess in zip(self.people, guesses, strict=True)],
                self.own_clusters,
                weights=self.own_weights,
                source=self.source,
                empty=self.axis.empty,
                within=(0, inf),
            )
            for name, guesses in (("mse", self.judge), ("constant_guess_mse", constant))
        }

    @cached_property
    def people(self) -> list[Any]:
        return [true for true, _ in self.pairs.values()]

    @cached_property
    def judge(self) -> list[Any]:
        return [said for _, said in self.pairs.values()]

    @property
    def own_clusters(self) -> list[Any]:
        return [self.clusters[row] for row in self.pairs]

    @property
    def own_weights(self) -> list[float]:
        return [1 if self.weights is None else self.weights[row] for row in self.pairs]


def compare(
    task: Task,
    labels: Sequence[Answer | None],
    verdicts: Sequence[Answer | None],
    clusters: Sequence[Any],
    source: Source = "people",
    weights: Values | None = None,
) -> dict[str, Comparison]:
    """By the name of each question but free text."""
    return {
        axis.name: axis.against(labels, verdicts, clusters, source, weights)
        for axis in axes_of(task)
    }


def axes_of(task: Task) -> list[Axis]:
    axes = {q.name: _as_asked(q) for q in task.questions if q.kind != "text"}
    if isinstance(task, Confidence):
        axes = {"correctness": CORRECT, "confidence": axes["confidence"]}
    if isinstance(task, Topic):
        axes["subtopic"] = _subtopic(task.taxonomy)
    return list(axes.values())


def correct_in(answer: Answer) -> bool | None:
    """Of a vote, a verdict or a label. A majority has its own `correct`, which is None on a tie."""
    if "correct" in answer:
        return None if answer["correct"] is None else bool(answer["correct"])
    judged = answer.get("correctness") or answer.get("confidence") == "OT"
    return is_correct(answer) if judged else None


CORRECT = Axis(
    "correctness",
    "Is it right?",
    {True: "Correct", False: "Incorrect"},
    lambda label, said: (correct_in(label), correct_in(said)),
)
"""Two ways and not four, since that is all that any figure rests on."""


def _as_asked(question: Question) -> Axis:
    classes: dict[Any, str] = {True: "Yes", False: "No"} if question.kind == "yes_no" else {}
    if question.kind in ("choice", "scale"):
        classes = {option.value: option.title for option in question.options}
    name, numeric = question.name, question.kind in ("scale", "count")
    return Axis(name, question.title, classes, lambda a, b: (a.get(name), b.get(name)), numeric)


def _subtopic(taxonomy: Taxonomy) -> Axis:
    def read(label: Answer, said: Answer) -> Pair:
        true, node = label.get("subtopic"), said.get("subtopic") or said.get("topic")
        if not true or said.get("topic") != label.get("topic"):
            return None, None
        # A verdict below the true node counts as that node.
        return true, true if any(step.id == true for step in taxonomy.path(node or "")) else node

    return Axis("subtopic", "Subtopic, given the right topic", {}, read, empty=NO_SUBTOPICS)
