"""Changes to what annotators are told and asked. None of them may strand a stored answer."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Min

from analysis.errors import InputError
from annotation.actions.studies import change_study
from annotation.files.writing import batched
from annotation.models import Adjudication, Item, Study
from annotation.queue.recount import CHUNK, recount
from annotation.tasks.base import Data, Task
from annotation.tasks.registry import get_task
from annotation.tasks.shapes import list_of, text_of

MAX_GUIDELINES = 100_000
MAX_TEST_ITEMS = 50


def change_design(
    study: Study,
    user: User | None = None,
    *,
    guidelines: str | None = None,
    onboarding: Any = None,
    config: Mapping[str, Any] | None = None,
) -> None:
    """Change any of the three, all or nothing."""
    changes: dict[str, Any] = {}
    before = task = study.task_type
    if guidelines is not None:
        changes["guidelines"] = clean_guidelines(guidelines)
    if config is not None:
        changes["config"] = get_task(study.task, config).clean_config()
        task = get_task(study.task, changes["config"])
        _check_stored_work(study, task)
        # Shipped test items go once they stop fitting. The team's own stay, to be repaired.
        outdated = [asdict(e) for e in before.onboarding() if e not in task.onboarding()]
        changes["onboarding"] = [raw for raw in study.onboarding if raw not in outdated]
    if onboarding is not None:
        changes["onboarding"] = clean_onboarding(task, onboarding, keep=study.onboarding)
    change_study(study, user, **changes)
    if task.structure() != before.structure():
        _relabel(study)


def clean_guidelines(text: Any) -> str:
    cleaned = text_of(text, "guidelines", MAX_GUIDELINES).replace("\r\n", "\n")
    if not cleaned:
        raise InputError("guidelines is empty. Annotators need to be told what to do.")
    return cleaned + "\n"


def clean_onboarding(task: Task, raws: Any, keep: Any = ()) -> list[dict[str, Any]]:
    """Items among `keep` pass as they are, so that one in need of repair blocks no other edit."""
    cleaned = []
    for number, raw in enumerate(list_of(raws, "onboarding", 0, MAX_TEST_ITEMS), start=1):
        try:
            cleaned.append(raw if raw in keep else asdict(task.clean_example(raw)))
        except InputError as error:
            raise InputError(f"Test item {number}: {error}") from error
    return cleaned


def _check_stored_work(study: Study, task: Task) -> None:
    before = study.task_type
    kinds = {field.name: field.kind for field in task.fields}
    for field in before.fields:
        if kinds.get(field.name) != field.kind and (
            study.items.filter(data__has_key=field.name).exists()
        ):
            raise InputError(f"Items have the field “{field.name}”, so it has to stay.")

    asked = {question.name: question for question in task.questions}
    for key, data, answer in _stored_answers(study):
        given = {q.name: answer[q.name] for q in before.questions if answer.get(q.name) is not None}
        try:
            cleaned = task.clean_answer(given, data)
            for old in (q for q in before.questions if q.name in given):
                new = asked[old.name]
                rescaled = old.kind == "scale" and _values(old.options) != _values(new.options)
                if (
                    new.kind != old.kind
                    or rescaled
                    or not _same(cleaned[old.name], given[old.name])
                ):
                    raise InputError(f"{old.name} would mean something else.")
        except InputError as error:
            said = "; ".join(before.in_words(given))
            raise InputError(
                f"Item {key} has the answer “{said:.120}”, which this change would strand: {error} "
                "Rewording and adding are always possible. For more, clone the study."
            ) from error


def _stored_answers(study: Study) -> Iterator[tuple[str, Data, Any]]:
    """Each different answer in a vote, check or adjudication, with an item that it is about."""
    firsts = study.votes.values("answer").annotate(first=Min("pk")).values("first")
    item = ("item__key", "item__data")
    yield from study.votes.filter(pk__in=firsts).values_list(*item, "answer").iterator()
    yield from study.items.filter(kind=Item.Kind.CHECK).values_list("key", "data", "check_answer")
    yield from Adjudication.objects.filter(item__study=study).values_list(*item, "label")


def _values(options: Any) -> list[Any]:
    return [option.value for option in options]


def _same(a: Any, b: Any) -> bool:
    return bool(sorted(a) == sorted(b) if isinstance(a, list) else a == b)


def _relabel(study: Study) -> None:
    ids = list(study.items.exclude(status=Item.Status.OPEN).values_list("pk", flat=True))
    for chunk in batched(ids, CHUNK):
        recount(study, chunk)  # A transaction each, so that voters get in.
    study.touch()
