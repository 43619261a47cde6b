"""Recognises the formats of other tools and data sets, and lays their records out as plain rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from analysis.progress import Progress, silent
from annotation.files import chats, label_studio, mturk
from annotation.files.columns import all_columns, holds_item, item_columns, takes_blank_vote
from annotation.files.names import Wanted, all_names, fold, match_columns
from annotation.files.options import Options
from annotation.files.reading import File, as_source, read_rows
from annotation.files.rows import Row
from annotation.files.source import Source
from annotation.tasks.base import Task


@dataclass(frozen=True)
class Table:
    """A file's rows, and what its format says about them."""

    rows: Iterator[Row]
    format: str = "table"
    lists_votes: bool = False
    """Each row's `annotations` are votes, not a column of the user's."""
    annotator: str = ""
    notes: list[str] = field(default_factory=list)


def open_table(
    file: File, task: Task, options: Options, *, votes: bool = False, progress: Progress = silent
) -> Table:
    source = as_source(file)
    wanted = [*all_columns(task, votes), Wanted("HITId", ("WorkerId",))]
    notes: list[str] = []
    rows = read_rows(source, all_names(wanted, options.mapping), progress, notes)
    return replace(_recognise(source, rows, task, options, votes), notes=notes)


def _recognise(
    source: Source, rows: Iterator[Row], task: Task, options: Options, votes: bool
) -> Table:
    first = next(rows)
    rows = chain([first], rows)

    def fit(columns: Iterable[str]) -> tuple[bool, int]:
        """Whether these columns make an item, and how many fields they fill."""
        mapping = {
            f.name: options.mapping[f.name] for f in task.fields if f.name in options.mapping
        }
        found = match_columns(first.file, list(columns), item_columns(task), mapping)
        return holds_item(task, found), len(found)

    def chat(rows: Iterator[Row], column: str, name: str) -> Table:
        fitting = max(chats.COLUMNS, key=lambda shape: fit(chats.COLUMNS[shape]))
        shape = options.chat or fitting
        return Table(chats.chat_rows(rows, column, shape), f"{name}, as {shape}")

    if label_studio.is_task(first) and not fit(first.values)[0]:
        tasks = label_studio.task_rows(rows, keep_blank=takes_blank_vote(task))
        return Table(tasks, "Label Studio tasks", lists_votes=True)
    if mturk.is_batch(first):
        wants_chat = options.chat or not fit(mturk.inputs(first))[0]
        if not votes and wants_chat and mturk.written_turns(first):
            return chat(mturk.dialogue_rows(rows), "turns", "MTurk dialogues")
        return Table(mturk.hit_rows(rows), "MTurk results", lists_votes=True)
    if _trivia_answer(first):
        return Table(map(_trivia_row, rows), "TriviaQA")
    if (column := chats.chat_column(first)) and (options.chat or not fit(first.values)[0]):
        return chat(rows, column, "chat log")
    labels = first.values.get("label", first.values.get("labels"))
    if isinstance(labels, list) and "text" in first.values:
        # doccano writes a file for each annotator, under that annotator's name.
        return Table(rows, "doccano", annotator=Path(source.label.removesuffix(".gz")).stem)
    return Table(rows)


def _trivia_answer(row: Row) -> list[object]:
    """The main answer and its aliases, in TriviaQA's own layout or the Hugging Face copy's."""
    answer = row.values.get("Answer", row.values.get("answer"))
    parts = {fold(key): part for key, part in answer.items()} if isinstance(answer, dict) else {}
    if not isinstance(aliases := parts.get("aliases"), list):
        return []
    main = [parts["value"]] if parts.get("value") else []
    return main + [alias for alias in aliases if alias not in main]


def _trivia_row(row: Row) -> Row:
    """Leaves out the evidence documents, which are most of the file."""
    values = {
        "id" if fold(name) == "questionid" else name: cell
        for name, cell in row.values.items()
        if not isinstance(cell, list | dict)
    }
    return Row(values | {"gold_answers": _trivia_answer(row)}, row.number, row.file)
