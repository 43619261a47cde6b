"""Carries stored answers over to the new spelling of an option.

An app that stores answers of its own has a module `respelling` that receives `respelled`.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain, combinations, islice
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils.module_loading import autodiscover_modules

from annotation.files.writing import batched
from annotation.models import Adjudication, EarlierVote, Study
from annotation.queue.recount import CHUNK, basis
from annotation.queue.targets import lock_in_order
from annotation.tasks.base import Answer

MAX_GUESSES = 1000
respelled = Signal()
"""Sent with `study` and `respelling`, in the transaction that respells the votes."""


@dataclass(frozen=True)
class Respelling:
    options: Mapping[str, Mapping[str, str]]
    """By question: each old spelling's new one, which no old option had."""

    def __bool__(self) -> bool:
        return any(self.options.values())

    def value(self, question: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self.value(question, one) for one in value]
        return self.options.get(question, {}).get(value, value)

    def answer(self, answer: Answer) -> Answer:
        return {name: self.value(name, value) for name, value in answer.items()}


@transaction.atomic
def respell(study: Study, respelling: Respelling) -> None:
    """Doing it again changes only what has come in the old spelling since."""
    lock_in_order(study.items.all())
    _keep_decisions_standing(study, respelling)
    for rows, column in (
        (study.votes.all(), "answer"),
        (EarlierVote.objects.filter(vote__study=study), "answer"),
        (Adjudication.objects.filter(item__study=study), "label"),
        (study.items.all(), "label"),
        (study.items.all(), "check_answer"),
    ):
        rewrite(rows, column, respelling.answer)
    autodiscover_modules("respelling")
    respelled.send(Study, study=study, respelling=respelling)


def rewrite(rows: QuerySet[Any], column: str, change: Callable[[Any], Any]) -> None:
    """Passes a JSON column through `change`, a chunk of rows at a time."""
    ids = rows.filter(**{f"{column}__isnull": False}).order_by("pk").values_list("pk", flat=True)
    table = rows.model._default_manager
    for chunk in batched(list(ids), CHUNK):
        stored = table.filter(pk__in=chunk).values_list("pk", column)
        changed = [(pk, new) for pk, old in stored if old and (new := change(old)) != old]
        table.bulk_update([rows.model(pk=pk, **{column: new}) for pk, new in changed], [column])


def _keep_decisions_standing(study: Study, respelling: Respelling) -> None:
    """A decision names the votes that its reviewer saw by a digest, which must follow them.

    Those of a stale one are looked for among all its item's votes, as they may count again.
    """
    votes: dict[int, list[Answer]] = defaultdict(list)
    counted: dict[int, list[Answer]] = defaultdict(list)
    for vote in study.votes.filter(item__reviewed=True).order_by("pk").iterator():
        votes[vote.item_id].append(vote.answer)
        counted[vote.item_id] += [vote.answer] if vote.counted else []
    decisions = list(Adjudication.objects.filter(item__study=study))
    for decision in decisions:
        every = votes[decision.item_id]
        subsets = (some for n in range(len(every), 0, -1) for some in combinations(every, n))
        for seen in chain([counted[decision.item_id]], islice(subsets, MAX_GUESSES)):
            if basis(seen) == decision.basis:
                decision.basis = basis(map(respelling.answer, seen))
                break
    Adjudication.objects.bulk_update(decisions, ["basis"], CHUNK)
