"""The columns that a task's items and votes may be read from."""

from collections.abc import Collection

from annotation.files.chats import CONVERSATION
from annotation.files.names import USUAL_NAMES, Wanted, usual
from annotation.tasks.base import Field, Task

ID = Wanted("id", ("item_id", "item"), required=False)
CLUSTER = Wanted("cluster", (CONVERSATION, "dialogue_id", "dialog_id"), required=False)
GROUP = Wanted("group", ("group_id", "question_group"), required=False)
NOTES = ("vote_marks", "vote_comment")
"""Named so that a rubric may still ask for a comment, and an item have a column of marks."""
MARKS = ("counted", "simulated", "phase", "seconds", *NOTES)
"""What Sayso's own export says about a vote, beside its answer."""


def item_columns(task: Task) -> list[Wanted]:
    """None is required here: what a row must have depends on the row and its format."""

    def other_names(field: Field) -> tuple[str, ...]:
        one = (field.name.removesuffix("s"),) if field.kind == "texts" else ()
        return (*one, *field.other_names)

    fields = [Wanted(f.name, other_names(f), False, f.added) for f in task.fields]
    return _joined(fields, [ID, CLUSTER, GROUP] if is_gathered(task) else [ID, CLUSTER])


def vote_columns(task: Task) -> list[Wanted]:
    """A vote's own columns. A column called "label" answers the question, if there is just one."""
    needed = [q for q in task.questions if q.required] or task.questions[:1]
    label = ("label", *USUAL_NAMES["label"]) if len(needed) == 1 else ()
    questions = [
        Wanted(q.name, (*q.other_names, q.title, *(label if q in needed else ())), required=False)
        for q in task.questions
    ]
    marks = [Wanted(name, required=False) for name in MARKS]
    return _joined(questions, [usual("item", False), usual("annotator", False), *marks])


def all_columns(task: Task, votes: bool) -> list[Wanted]:
    if not votes:
        return item_columns(task)
    return _joined(vote_columns(task), [c for c in item_columns(task) if c is not ID])


def is_gathered(task: Task) -> bool:
    """Whether an item is lists alone, so that a file may give it as one row for each member."""
    return all(f.kind == "texts" for f in task.fields if f.shown and not f.added)


def holds_item(task: Task, found: Collection[str]) -> bool:
    """Whether these fields make an item: all required ones, and something besides context."""
    return all(f.name in found for f in task.fields if f.required) and any(
        f.name in found
        for f in task.fields
        if f.required or (f.shown and not f.added and f.name != "context")
    )


def may_be_none(task: Task) -> list[str]:
    """The questions that are answered, with "none of them", by ticking nothing."""
    return [q.name for q in task.questions if q.kind == "choices" and not q.required]


def takes_blank_vote(task: Task) -> bool:
    return bool(may_be_none(task)) and not any(q.required for q in task.questions)


def _joined(first: list[Wanted], second: list[Wanted]) -> list[Wanted]:
    return first + [column for column in second if column.name not in {c.name for c in first}]
