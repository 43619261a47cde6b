"""Recognises the formats of other tools and data sets, and lays their records out as plain rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.files import chats, label_studio, mturk, spans
from annotation.files.columns import all_columns, holds_item, item_columns, takes_blank_vote
from annotation.files.names import Wanted, all_names, fold, match_columns
from annotation.files.options import Options
from annotation.files.paths import is_path, with_paths
from annotation.files.reading import File, as_source, read_rows
from annotation.files.remarks import Remarks
from annotation.files.rows import Row
from annotation.files.tool_results import result_rows, tool_format
from annotation.files.traces import trace_rows
from annotation.tasks.base import Task
from annotation.tasks.messages import ROLE_OF, is_message

_USUAL = ("question", "answer", "context", "sources", "text", "bot", "gold_answers")


@dataclass(frozen=True)
class Table:
    """A file's rows, and what its format says about them."""

    rows: Iterator[Row]
    format: str = "table"
    lists_votes: bool = False
    """Each row's `annotations` are votes, not a column of the user's."""
    has_gaps: bool = False
    """A tool wrote it, which leaves a verdict empty where its judge failed."""
    annotator: str = ""
    notes: list[str] = field(default_factory=list)
    remarks: Remarks = field(default_factory=Remarks)

    def no_items(self, file: str) -> InputError:
        why = self.remarks.losses()
        return InputError(" ".join([f"{file}: no item is in the {self.format}.", *why]))


def open_table(
    file: File,
    task: Task,
    options: Options,
    *,
    votes: bool = False,
    progress: Progress = silent,
    wanted: Iterable[Wanted] = (),
) -> Table:
    """`wanted` has the columns that the caller reads, if they are not an item's or a vote's."""
    source = as_source(file)
    columns = [*(wanted or all_columns(task, votes)), Wanted("HITId", ("WorkerId",))]
    notes: list[str] = []
    rows = read_rows(source, all_names(columns, options.mapping), progress, notes)
    table = _Recogniser(task, options, votes, source.label).recognise(Table(rows, notes=notes))
    rows = with_paths(table.rows, options.mapping, insist=not (votes and table.lists_votes))
    return replace(table, rows=rows)


@dataclass(frozen=True)
class _Recogniser:
    task: Task
    options: Options
    votes: bool
    file: str

    def recognise(self, table: Table) -> Table:
        """A tool's records are laid out first, since they may hold chats in turn."""
        first, table = self.first_of(table)
        laid_out = self.by_tool(first, table)
        if laid_out is not table:
            first, table = self.first_of(laid_out)
        column = chats.chat_column(first)
        if column and (self.options.chat or self.is_chat(first, column)):
            fitting = max(chats.COLUMNS, key=lambda shape: self.fit(chats.COLUMNS[shape]))
            shape = self.options.chat or fitting
            name = "chat log" if table.format == "table" else table.format
            rows = chats.chat_rows(table.rows, column, shape, table.remarks)
            return replace(table, rows=rows, format=f"{name}, as {shape}")
        labels = first.values.get("label", first.values.get("labels"))
        if column and self.asks_in(first, column):
            return replace(table, rows=(_as_question(row, column) for row in table.rows))
        if table.format == "table" and isinstance(labels, list) and "text" in first.values:
            # doccano writes a file for each annotator, under that annotator's name.
            annotator = Path(self.file.removesuffix(".gz")).stem
            return replace(table, format="doccano", annotator=annotator)
        return table

    def first_of(self, table: Table) -> tuple[Row, Table]:
        if (first := next(table.rows, None)) is None:
            raise table.no_items(self.file)
        return first, replace(table, rows=chain([first], table.rows))

    def by_tool(self, first: Row, table: Table) -> Table:
        def laid_out(rows: Iterator[Row], name: str, lists_votes: bool = False) -> Table:
            return replace(table, rows=rows, format=name, lists_votes=lists_votes)

        rows, fits = table.rows, self.fit(first.values)[0]
        if name := spans.trace_format(first):
            spans_in = spans.otlp_spans if name.startswith("OTLP") else spans.langfuse_spans
            return laid_out(trace_rows(rows, spans_in, table.remarks), name)
        if label_studio.is_task(first) and not self.fit(first.values, paths=False)[0]:
            tasks = label_studio.task_rows(rows, keep_blank=takes_blank_vote(self.task))
            return laid_out(tasks, "Label Studio tasks", lists_votes=True)
        if mturk.is_batch(first):
            wants_chat = self.options.chat or not self.fit(mturk.inputs(first))[0]
            if not self.votes and wants_chat and mturk.written_turns(first):
                return laid_out(mturk.dialogue_rows(rows), "MTurk dialogues")
            return laid_out(mturk.hit_rows(rows), "MTurk results", lists_votes=True)
        if _trivia_answer(first):
            return laid_out(map(_trivia_row, rows), "TriviaQA")
        # A rubric may have named its fields after a tool's own columns.
        own = any(f.name in first.values for f in self.task.fields if f.name not in _USUAL)
        if not own and (form := tool_format(first, [f.name for f in self.task.fields])):
            taken = all_names(item_columns(self.task), None)
            results = result_rows(rows, form, taken, table.remarks)
            return replace(table, rows=results, format=form.name, has_gaps=True)
        speaker = str(first.values.get("from") or first.values.get("type"))
        speaks = first.values.get("role") or speaker in ROLE_OF
        if not fits and speaks and is_message(first.values):
            return laid_out(chats.gathered_messages(rows), "messages")
        return table

    def found(self, columns: Iterable[str], paths: bool = True) -> dict[str, str]:
        mapped = self.options.mapping
        mapping = {f.name: mapped[f.name] for f in self.task.fields if f.name in mapped}
        columns = dict.fromkeys([*columns, *filter(is_path, mapping.values() if paths else ())])
        return match_columns(self.file, list(columns), item_columns(self.task), mapping)

    def fit(self, columns: Iterable[str], paths: bool = True) -> tuple[bool, int]:
        """Whether these columns make an item, and how many fields they fill."""
        found = self.found(columns, paths)
        return holds_item(self.task, found), len(found)

    def is_chat(self, row: Row, column: str) -> bool:
        """Whether the replies are in this column, and in no other."""
        found = self.found(row.values)
        used_as = next((name for name, c in found.items() if c == column), None)
        if used_as not in (None, "question") or column in self.options.mapping.values():
            return False
        judged = [f.name for f in self.task.fields if f.look in ("focus", "side") or f.generated]
        if any(name in found for name in judged):
            return False
        if not holds_item(self.task, found):
            return True
        # Beside a gold answer, a conversation under `input` is one question with its examples.
        is_quiz = used_as and "gold_answers" in found
        return bool(judged) and not is_quiz and chats.has_roles(row, column)

    def asks_in(self, row: Row, column: str) -> bool:
        """Whether the messages are what was sent to a bot, whose answer has a column of its own."""
        found = self.found(row.values)
        is_free = column not in found.values() and "question" not in self.options.mapping
        asks = any(f.name == "question" for f in self.task.fields) and "question" not in found
        return is_free and asks and "answer" in found and chats.has_roles(row, column)


def _as_question(row: Row, column: str) -> Row:
    """Beside messages, "system" is a prompt, and must not be taken for the bot's name."""
    renamed = {column: "question", "system": "system_prompt"}
    return row.laid_out({renamed.get(name, name): cell for name, cell in row.values.items()})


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
