"""What an edit of a task's settings would do to the meaning of the answers that are stored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

from django.db.models import Min

from analysis.errors import InputError
from annotation.design.respelling import Respelling
from annotation.design.wording import is_respelling, may_be_opposite, shared_words, stays
from annotation.models import Adjudication, Item, Study
from annotation.tasks.base import Answer, Data, Task
from annotation.tasks.questions import Question
from annotation.tasks.rubric import Rubric

_INSTEAD = "You can reword, and add questions that are optional. For more, clone the study."


class RewordedError(InputError):
    """Only the editor can say whether the new words mean what the old ones did."""


def check_meaning(study: Study, task: Task, same_meaning: bool = False) -> Respelling:
    """Refuses new settings under which a stored answer would be lost or would say something else.

    Returns the options that stored answers must follow to a new spelling. `same_meaning` is the
    editor's word for rewordings that are more than that.
    """
    before = study.task_type
    _check_fields(study, before, task)
    now = {question.name: question for question in task.questions}
    kept = [(old, now[old.name]) for old in before.questions if old.name in now]
    # Only a rubric stores an option as its text. Other tasks' options have ids that stay.
    by_text = kept if isinstance(task, Rubric) else []
    successors = Respelling({old.name: _successors(old, new) for old, new in by_text})
    used = _check_answers(study, task, successors)
    doubts: list[str] = []
    for old, new in kept:
        if values := used.get(old.name):
            doubts += _title_doubts(old, new, before)
            doubts += _scale_doubts(old, new) if old.kind == "scale" else ()
            followed = successors.options.get(old.name, {})
            doubts += _option_doubts(old, new, values, followed)
            doubts += _unoffered(old, new, values, followed) if old.kind == "choices" else ()
    if doubts and not same_meaning:
        raise RewordedError(f"{' '.join(doubts)} Would the voters have said the same?")
    # An option that nobody chose may simply have been replaced by another.
    return Respelling(
        {
            name: {a: b for a, b in pairs.items() if is_respelling(a, b) or a in used[name]}
            for name, pairs in successors.options.items()
        }
    )


def _check_fields(study: Study, before: Task, task: Task) -> None:
    kinds = {field.name: field.kind for field in task.fields}
    for field in before.fields:
        if kinds.get(field.name) != field.kind and (
            study.items.filter(data__has_key=field.name).exists()
        ):
            raise InputError(f"Items have the field “{field.name}”, so it has to stay.")


def _successors(old: Question, new: Question) -> dict[str, str]:
    """For each option that is gone, the new one with its spelling, or else in its place."""
    if "scale" in (old.kind, new.kind):
        return {}
    before, after = ([option.title for option in question.options] for question in (old, new))
    gone = [text for text in before if text not in after]
    come = [text for text in after if text not in before]
    alike = [(a, b) for a in gone for b in come if is_respelling(a, b)]
    found = {a: b for a, b in alike if sum(a == x or b == y for x, y in alike) == 1}
    before = [found.get(text, text) for text in before]
    for _, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if j - i == m - k:
            pairs = zip(before[i:j], after[k:m], strict=True)
            found |= {a: b for a, b in pairs if a in gone and b in come and b not in before}
    return found


def _check_answers(study: Study, task: Task, successors: Respelling) -> dict[str, set[Any]]:
    """Returns the values in use, by question. A question with only empty answers has None."""
    before, asked = study.task_type, {question.name: question for question in task.questions}
    used: dict[str, set[Any]] = defaultdict(set)
    for key, data, answer in _stored_answers(study):
        given = {q.name: answer[q.name] for q in before.questions if answer.get(q.name) is not None}
        carried = successors.answer(given)
        try:
            cleaned = task.clean_answer(carried, data)
            for old in (q for q in before.questions if q.name in given):
                new, value = asked[old.name], given[old.name]
                rescaled = old.kind == "scale" and _values(old) != _values(new)
                if new.kind != old.kind or rescaled or not _same(cleaned, carried, old.name):
                    raise InputError(f"{old.name} would mean something else.")
                used[old.name].update(value or [None] if isinstance(value, list) else [value])
        except InputError as error:
            said = "; ".join(before.in_words(given))
            raise InputError(
                f"Item {key} has the answer “{said:.120}”, which this change would strand: "
                f"{error} {_INSTEAD}"
            ) from error
    return used


def _stored_answers(study: Study) -> Iterator[tuple[str, Data, Any]]:
    """Each different answer in a vote, check or adjudication, with an item that it is about."""
    firsts = study.votes.values("answer").annotate(first=Min("pk")).values("first")
    item = ("item__key", "item__data")
    yield from study.votes.filter(pk__in=firsts).values_list(*item, "answer").iterator()
    yield from study.items.filter(kind=Item.Kind.CHECK).values_list("key", "data", "check_answer")
    yield from Adjudication.objects.filter(item__study=study).values_list(*item, "label")


def _title_doubts(old: Question, new: Question, before: Task) -> list[str]:
    if stays(old.title, new.title, (other.title for other in before.questions)):
        return []
    if any(is_respelling(other.title, new.title) for other in before.questions):
        raise _turned(f"Answers to “{old.title}” would stand under “{new.title}”, another question")
    if may_be_opposite(old.title, new.title):
        return [f"Answers to “{old.title}” would count as answers to “{new.title}”."]
    return []


def _scale_doubts(old: Question, new: Question) -> list[str]:
    (low, high), (new_low, new_high) = ((q.options[0].help, q.options[-1].help) for q in (old, new))
    change = f"Votes on “{low}” to “{high}” would count as votes on “{new_low}” to “{new_high}”"
    ends = [(low, high, new_low), (high, low, new_high)]
    reworded = [(own, other, now) for own, other, now in ends if not stays(own, now, [other])]
    if any(now and is_respelling(other, now) for _, other, now in reworded):
        raise _turned(f"{change}, which reverses them")
    # One end that stays as it was keeps the scale's direction.
    both = len(reworded) == 2 and (low or high) and (new_low or new_high)
    for own, other, now in reworded:
        lead = shared_words(own, now) - shared_words(other, now)
        if lead < 0 or (both and (lead == 0 or may_be_opposite(own, now))):
            return [f"{change}."]
    return []


def _option_doubts(
    old: Question, new: Question, used: set[Any], successors: Mapping[str, str]
) -> Iterator[str]:
    owners = {option.title.casefold(): option.value for option in old.options}
    titles = {option.value: option.title for option in new.options}
    for option in (option for option in old.options if option.value in used):
        title = titles[successors.get(str(option.value), option.value)]
        if stays(option.title, title, owners):
            continue
        change = f"Votes for “{option.title}” would count as votes for “{title}”"
        if (owner := owners.get(title.casefold())) in titles:
            raise _turned(f"{change}, which was another option")
        if owner or option.value in successors:
            yield f"{change}."


def _unoffered(
    old: Question, new: Question, used: set[Any], successors: Mapping[str, str]
) -> list[str]:
    """A vote on several choices says no to each option that it does not tick."""
    heirs = (b for a, b in successors.items() if a in used or is_respelling(a, b))
    offered = {*_values(old), *heirs}
    added = ", ".join(f"“{option.title}”" for option in new.options if option.value not in offered)
    doubt = (
        f"Earlier votes on “{old.title}” would count as a no to {added}, which they were not "
        "offered. A new optional question would leave them out."
    )
    return [doubt] if added else []


def _turned(how: str) -> InputError:
    return InputError(f"{how}. {_INSTEAD}")


def _values(question: Question) -> list[Any]:
    return [option.value for option in question.options]


def _same(one: Answer, other: Answer, name: str) -> bool:
    a, b = one[name], other[name]
    return bool(sorted(a) == sorted(b) if isinstance(a, list) else a == b)
