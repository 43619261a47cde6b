"""Reads a file of a model's verdicts: a row an item, and a column for each question it answers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.files import limits
from annotation.files.cells import parse_json
from annotation.files.columns import holds_item, item_columns, may_be_none
from annotation.files.formats import Table, open_table
from annotation.files.items import ItemReader, column_of, read_name
from annotation.files.masking import mask
from annotation.files.names import USUAL_NAMES, Wanted, list_names, usual
from annotation.files.options import Options
from annotation.files.reading import Locator
from annotation.files.rows import Row, as_text, check_length, quote
from annotation.files.scores import Scores, number_in, takes_scores
from annotation.files.source import Source
from annotation.files.votes import VoteReader
from annotation.tasks.base import Answer, Data, Task
from annotation.tasks.questions import Question

Chances = dict[str, dict[str, float]]

_GRADED_AS = {"correctness": ("p_correct", "correct", "score"), "confidence": ("p_confident",)}
_FAILED = {"nan", "n/a", "na", "null", "none"}
"""What tools write where they have no score."""


def prediction_columns(task: Task) -> list[Wanted]:
    """A column called "label" or "score" answers the question, if there is just one."""
    asked = [q for q in task.questions if q.kind != "text"]
    needed = [q for q in asked if q.required] or asked
    any_name = ("label", "verdict", "predicted", *USUAL_NAMES["predicted"])
    columns = {}
    for q in task.questions:
        names = (f"p_{q.name}", f"predicted_{q.name}", *_GRADED_AS.get(q.name, ()))
        names += (*q.other_names, q.title)
        sole = needed == [q] and not any(one.unless for one in asked)
        columns[q.name] = Wanted(q.name, names + (any_name if sole else ()), required=False)
    reason = Wanted("reason", ("explanation", "rationale", "reasoning"), required=False)
    for column in (usual("item"), reason, Wanted("chances", required=False)):
        columns.setdefault(column.name, column)
    return list(columns.values())


def prediction_table(
    source: Source, task: Task, options: Options, progress: Progress = silent
) -> Table:
    """In any format. A row that holds an item and no id gets the id that importing it made."""
    wanted = prediction_columns(task)
    table = open_table(source, task, options, progress=progress, wanted=wanted)
    items = ItemReader(task, replace(options, mapping={}))
    fields, named = Locator(item_columns(task), None), Locator([usual("item", False)], None)

    def with_id(row: Row) -> Row:
        column = named(row).get("item", "")
        if "item" in options.mapping or as_text(row.values.get(column)).strip():
            return row
        if holds_item(task, found := fields(row)):
            return row.laid_out(row.values | {"item": items.item(row, found).id})
        return row

    return replace(table, rows=map(with_id, table.rows))


@dataclass(frozen=True, slots=True)
class ReadPrediction:
    row: Row
    columns: Mapping[str, str]
    item: str
    given: Answer
    """Answers as the file has them, which `answer` checks against the item."""
    scored: Answer
    """Those that follow from a number."""
    chances: Chances
    reason: str

    def answer(self, task: Task, data: Data) -> Answer | None:
        """None where the row gives no verdict. Unlike a vote, it may leave any question out."""
        if not self.given and not self.scored:
            return None
        try:
            return _clean(task, self.given, data) | self.scored
        except InputError as error:
            raise self.row.error(str(error), column_of(error, self.columns)) from error


def _clean(task: Task, given: Answer, data: Data) -> Answer:
    try:
        return task.clean_answer(given, data)
    except InputError:
        # Only the task can tell whether groups and counts fit the item.
        if any(q.kind in ("grouping", "count") and q.name in given for q in task.questions):
            raise
    return {q.name: q.clean(given[q.name]) if q.name in given else None for q in task.questions}


class PredictionReader:
    """`survey` a file's rows, then `read` them."""

    def __init__(self, task: Task, options: Options) -> None:
        self.task, self.options = task, options
        self.locate = Locator(prediction_columns(task), options.mapping)
        votes = VoteReader(task, replace(options, mapping={}))
        self.value, self.meaning = votes.value, votes.meaning
        self.names = {q.name: q for q in task.questions}
        self.scores = {q.name: Scores(q) for q in task.questions if takes_scores(q)}
        self.answered: dict[str, str] = {}
        """The column of each question that the file has one for."""
        self.may_be_none = may_be_none(task)

    def survey(self, rows: Iterable[Row]) -> list[str]:
        """Finds which columns hold scores, and returns notes on how they will be read."""
        for row in rows:
            for name, column in self.locate(row).items():
                if name in self.names:
                    self.answered[name] = column
                if name in self.scores:
                    self.scores[name].see(self.meaning(self.names[name], row.values[column]))
        if not self.answered:
            name = self.task.questions[0].name
            raise InputError(
                f"{row.file}: no column answers a question of the study "
                f"({', '.join(q.name for q in self.task.questions)}). The file has "
                f"{list_names(list(row.values))}. Name the one that holds {name} with "
                f"--map {name}=COLUMN."
            )
        self.scores = {name: one for name, one in self.scores.items() if one.needed}
        notes = (one.note(self.answered[name]) for name, one in self.scores.items())
        return list(filter(None, notes))

    def read(self, rows: Iterable[Row]) -> Iterator[ReadPrediction]:
        for row in rows:
            found = self.locate(row)
            if not (item := read_name(row, found["item"], self.options, limits.ID_CHARACTERS)):
                raise row.error("is empty.", found["item"])
            about = {n: row.values[c] for n, c in found.items() if n not in self.names}
            reason = as_text(about.get("reason")).strip().replace("\r\n", "\n")
            check_length(row, found.get("reason"), reason)
            reason = mask(reason) if self.options.mask else reason
            read = ReadPrediction(row, found, item, {}, {}, {}, reason)
            try:
                for question in self.task.questions:
                    cell = row.values[found[question.name]] if question.name in found else None
                    self._take(read, question, cell)
                read.chances.update(self._chances(about.get("chances")))
            except InputError as error:
                raise row.error(str(error), column_of(error, found)) from error
            # Sayso's export, which has `chances`, writes [] for none of several choices.
            for name in self.may_be_none if "chances" not in about else ():
                if (
                    name in self.answered
                    and not as_text(row.values.get(self.answered[name])).strip()
                ):
                    read.given[name] = []
            yield read

    def _take(self, read: ReadPrediction, question: Question, cell: Any) -> None:
        name = question.name
        if name in self.scores and (number := number_in(self.meaning(question, cell))) is not None:
            read.scored[name], chances = self.scores[name].read(number)
            read.chances.update({name: chances} if chances else {})
        elif not _has_failed(question, cell) and (value := self.value(question, cell)) not in (
            None,
            "",
        ):
            read.given[name] = value

    def _chances(self, cell: Any) -> Chances:
        chances = parse_json(cell) or {}
        if isinstance(chances, dict) and all(
            name in self.names
            and isinstance(each, dict)
            and all(isinstance(p, int | float) and 0 <= p <= 1 for p in each.values())
            for name, each in chances.items()
        ):
            return chances
        example = '{"question": {"option": 0.9}}'
        raise InputError(f"chances must be like {example}, not {quote(as_text(cell))}.")


def _has_failed(question: Question, cell: Any) -> bool:
    text = as_text(cell).strip().casefold()
    if question.kind == "text" or text not in _FAILED:
        return False
    return all(text not in (str(o.value).casefold(), o.title.casefold()) for o in question.options)
