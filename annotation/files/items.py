"""Reads a file's rows as a task's items. The task's fields alone say what an item is."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.files import limits
from annotation.files.cells import parse_cell, parse_list, parse_texts
from annotation.files.chats import CONVERSATION, EARLIER_TURNS
from annotation.files.columns import holds_item, is_gathered, item_columns
from annotation.files.formats import Table, open_table
from annotation.files.masking import mask, mask_name
from annotation.files.names import fold, no_column
from annotation.files.options import Options
from annotation.files.reading import File, Locator
from annotation.files.records import check_value
from annotation.files.remarks import Remarks
from annotation.files.rows import Row, as_text, check_length, is_too_long, quote, to_json
from annotation.files.unfolding import unfold
from annotation.tasks.base import Field, Task
from annotation.tasks.conversations import is_plain, members, spoken
from annotation.tasks.messages import NotMessages, is_message, is_simple, read_turns, text_in
from annotation.tasks.registry import get_task

SET_ASIDE = "set_aside"
"""The column in which an export marks the items that were taken out of the study."""
OLD_VERSION_OF = "old_version_of"
"""The column in which it gives, for what an item was before a correction, the item's id."""


@dataclass(slots=True)
class ReadItem:
    """An item with the row that it came from."""

    row: Row
    id: str
    """The user's own id, or else one made from the fields, the same each time."""
    fields: dict[str, Any]
    extra: dict[str, Any]
    task: Task
    cluster_name: str
    """The cluster that the file names, if it does."""
    gathered: tuple[Row, ...] = ()
    """Where a file has one row an answer: all of the item's rows, in the order of its lists."""
    set_aside: bool = False
    columns: Mapping[str, str] | None = None
    """The column that each field was read from."""
    older_id: str = ""
    """The id that was made for it when context and sources were other columns."""

    def changes(
        self, data: Mapping[str, Any], extra: Mapping[str, Any], *, partly: bool = False
    ) -> str | None:
        """A field in which this is not the stored item read again. With `partly`, as in a file of
        votes, the row need not repeat every field.
        """
        from_chat = CONVERSATION in extra and "speaker" in extra
        for field in self.task.fields:
            stored, given = data.get(field.name) or None, self.fields.get(field.name) or None
            if stored == given or (partly and field.name not in self.fields):
                continue
            if field.added and field.name not in data:
                if from_chat or (self.columns or {}).get(field.name) in extra:
                    continue
            elif field.kind in ("turns", "sources") and is_plain(stored):
                # Older items hold the texts alone, and of a chat's turns only the last.
                texts = members(stored)
                if texts == _texts(given) or (
                    from_chat and texts == spoken(given)[-EARLIER_TURNS:]
                ):
                    continue
            return field.name
        return None

    def is_older_form(self, data: Mapping[str, Any], extra: Mapping[str, Any]) -> bool:
        """Whether a stored item has this one's context and sources, as fields or other columns."""
        columns = self.columns or {}
        return all(
            data.get(name) == self.fields[name]
            or _as_cell(extra.get(columns[name])) == _as_cell(self.row.values.get(columns[name]))
            for name in (f.name for f in self.task.fields if f.added and self.fields.get(f.name))
        )

    @property
    def cluster(self) -> str:
        return self.cluster_name or self.task.cluster(self.fields)


def read_items(
    file: File,
    task: Task | str,
    mapping: Mapping[str, str] | None = None,
    *,
    options: Options | None = None,
    progress: Progress = silent,
) -> Iterator[ReadItem]:
    """Yields a file's items. Raises InputError with the file, row, column and cause."""
    task = get_task(task) if isinstance(task, str) else task
    options = options or Options(mapping or {})
    table = open_table(file, task, options, progress=progress)
    yield from ItemReader(task, options).read(table)


def read_name(
    row: Row, column: str | None, options: Options, limit: int = limits.NAME_CHARACTERS
) -> str:
    """An id or an annotator's name: text, without the spaces around it."""
    cell = row.values.get(column or "")
    if not isinstance(cell, str):
        cell = _scalar_text(row, column, cell)
    name = mask_name(cell.strip()) if options.mask else cell.strip()
    if len(name) > limit:
        raise row.error(f"over the limit of {limit} characters.", column)
    return name


def column_of(error: InputError, found: Mapping[str, str]) -> str | None:
    """The column that a task's message is about: they open with a field's or question's name."""
    return next((c for name, c in found.items() if str(error).startswith(f"{name} ")), None)


class ItemReader:
    def __init__(self, task: Task, options: Options) -> None:
        self.task, self.options = task, options
        readers = {"text": self.text, "texts": self.texts}
        self.readers = [(f, readers.get(f.kind, partial(self.as_given, f))) for f in task.fields]
        self.reserved = {"id", *(field.name for field in task.fields)}
        self.remarks = Remarks()
        self.occurrences: dict[tuple[str, str, bool] | str, int] = {}
        self.older_fields = sorted((f for f in task.fields if not f.added), key=lambda f: f.name)

    def read(self, table: Table) -> Iterator[ReadItem]:
        groups: dict[bytes, list[tuple[Row, dict[str, str]]]] = {}
        locate = Locator(item_columns(self.task), self.options.mapping)
        self.remarks = table.remarks
        for row in table.rows:
            found = locate(row)
            if "group" in found and (key := self.group_key(row, found)):
                groups.setdefault(key, []).append((row, found))
            else:
                item = self.item(row, found)
                if table.lists_votes:
                    item.extra.pop("annotations", None)
                yield item
        yield from map(self.gather, groups.values())

    def item(
        self, row: Row, found: Mapping[str, str], *, key: str = "", annotator: str = ""
    ) -> ReadItem:
        """`annotator` is set for a file with a row a vote, where an item's row comes repeatedly."""
        if unfolded := unfold(row, found):
            row, found = self.with_unfolded(row, found, unfolded)
        values = row.values
        fields: dict[str, Any] = {}
        kept = []
        for field, read in self.readers:
            column = found.get(field.name)
            try:
                value = None if column is None else read(row, column)
            except NotMessages as error:
                if not field.added or field.name in self.options.mapping:
                    raise row.error(str(error), column) from error
                # Some data sets mean something else by the word. It stays as another column.
                value, found = None, {n: c for n, c in found.items() if n != field.name}
                kept.append(field.name)
            filled = value and not (isinstance(value, str) and value.isspace())
            if filled or (value is not None and self.empty_is_meant(row, found, field)):
                check_length(row, column, value)
                fields[field.name] = value
            elif field.required:
                fields[field.name] = self.lacking(row, found, field)
        extra = dict(values)
        for name, column in found.items():
            if name in self.reserved:
                extra.pop(column, None)
        set_aside = SET_ASIDE in extra and _take_mark(extra)
        for name in [name for name, cell in extra.items() if is_too_long(cell)]:
            del extra[name]
            self.remarks.too_long(name)
        if extra:
            taken = self.reserved.difference(kept)
            extra = {
                f"{name} (file)" if name in taken else name: _unix_lines(cell)
                for name, cell in extra.items()
            }
        if "bot" in fields:  # Reports group by it, so "x" and "x " must be one bot.
            fields["bot"] = read_name(row, found["bot"], self.options)
        if self.options.mask:
            fields, extra = mask(fields), mask(extra)
        try:
            fields = self.task.clean_item(fields)
        except InputError as error:
            if not holds_item(self.task, found):
                name = next(f.name for f in self.task.fields if f.name != "context")
                raise no_column(f"{row.file}, row {row.number}", list(values), name) from error
            raise row.error(str(error), column_of(error, found)) from error
        self.remark_on(row, found, fields, extra)
        cluster = read_name(row, found["cluster"], self.options) if "cluster" in found else ""
        key = key or read_name(row, found.get("id"), self.options, limits.ID_CHARACTERS)
        key, older = (key, "") if key else self.made_ids(fields, cluster, annotator)
        return ReadItem(row, key, fields, extra, self.task, cluster, (), set_aside, found, older)

    def with_unfolded(
        self, row: Row, found: Mapping[str, str], unfolded: Mapping[str, Any]
    ) -> tuple[Row, Mapping[str, str]]:
        """Sources that the row gives itself come before what the bot's tools said."""
        values, found = dict(row.values), dict(found)
        for name, value in unfolded.items():
            if name == "sources" and values.get(found.get(name, "")):
                continue
            if name in self.reserved and self.options.mapping.get(name) != "":
                values[found.setdefault(name, name)] = value
            else:
                values.setdefault(name, value)
        return row.laid_out(values), found

    def remark_on(
        self, row: Row, found: Mapping[str, str], fields: Mapping[str, Any], extra: Iterable[str]
    ) -> None:
        self.remarks.item(filter(fields.get, fields), extra)
        if "answer" in fields and "question" in self.reserved and "question" not in fields:
            self.remarks.count(
                "Warning: no question was found for {}, so the answers would be judged alone.",
                "item",
            )
        if "gold_answers" not in self.reserved or CONVERSATION in row.values:
            return
        # In a quiz, a column "answer" is as likely to be the correct one as a bot's.
        mapping, gold = self.options.mapping, found.get("gold_answers")
        is_unsure = "answer" in fields and fold(found["answer"]) == "answer"
        is_unsure &= "bot" not in found and "answer" not in mapping
        if is_unsure and gold and fold(gold) == "aliases" and "gold_answers" not in mapping:
            raise row.error(
                f"beside {quote(gold)}, this could be the correct answer or a bot’s. "
                "For a bot’s, map the field answer to this column. For the correct one, give "
                "answer no column, and map gold_answers to the path [answer, aliases][].",
                found["answer"],
            )
        if is_unsure and not gold and not fields.get("sources"):
            self.remarks.count(
                "Warning: there are no gold answers or sources to judge {} against. "
                "The column “answer” was taken for a bot’s, and not for the correct one.",
                "answer",
            )
        elif extra and not gold and "gold_answers" not in mapping:
            self.remarks.count(
                "Warning: no column of correct answers was found for {}. The file may have it by "
                "another name. Name the one that holds gold_answers with --map "
                "gold_answers=COLUMN.",
                "item",
            )

    def text(self, row: Row, column: str) -> str | None:
        cell = row.values[column]
        if isinstance(cell, str):
            return cell.replace("\r\n", "\n")
        return None if cell is None else _scalar_text(row, column, cell)

    def as_given(self, field: Field, row: Row, column: str) -> Any:
        """A context or sources: one text, or a list of texts or of objects."""
        cell = row.values[column]
        if not isinstance(cell, list | dict):
            text = self.text(row, column) or ""
            if (listed := parse_list(text)) is not None:
                check_value(row, column, cell := listed)
            elif (
                text.startswith("{")
                and isinstance(one := parse_cell(text), dict)
                and (is_message(one) or (field.kind == "sources" and "text" in one))
            ):
                check_value(row, column, cell := one)
            elif self.options.split and self.options.split in text:
                return self.texts(row, column)
            else:
                return text if text.strip() else None
        if field.kind == "turns" and not all(map(is_simple, cell)):
            try:
                read_turns(members(cell))
            except NotMessages:
                raise
            except InputError as error:
                raise row.error(str(error), column) from error
        return cell

    def texts(self, row: Row, column: str) -> list[str] | None:
        cell = row.values[column]
        if isinstance(cell, str) and (plain := parse_texts(cell)):
            return plain
        if isinstance(cell, dict):  # SQuAD keeps its answers under "text".
            cell = cell.get("text", cell)
        if not isinstance(cell, (list, dict)):
            cell = as_text(cell).replace("\r\n", "\n")
            if not cell.strip():
                return None
            if (listed := parse_list(cell)) is None:
                if not self.options.split:
                    return [cell]
                return [part.strip() for part in cell.split(self.options.split) if part.strip()]
            check_value(row, column, cell := listed)
        # A missing answer keeps its place beside its question. A missing alias is nothing.
        texts = []
        for member in cell if isinstance(cell, list) else [[]]:
            if member is None and not is_gathered(self.task):
                continue
            if (text := member if isinstance(member, str) else _text_of(member)) is None:
                raise row.error(f"must be a list of texts, not {quote(as_text(cell))}.", column)
            texts.append(text.replace("\r\n", "\n"))
        return texts

    def lacking(self, row: Row, found: Mapping[str, str], field: Field) -> list[str]:
        """A required field is empty. That is an error, but for a list in a chat log's row."""
        if (
            field.kind == "texts"
            and CONVERSATION in row.values
            and field is not self.task.fields[0]
        ):
            return []
        if field.name in found:
            raise row.error("is empty.", found[field.name])
        raise no_column(f"{row.file}, row {row.number}", list(row.values), field.name)

    def empty_is_meant(self, row: Row, found: Mapping[str, str], field: Field) -> bool:
        """An empty list is a value. So is an empty answer, if the row says which bot gave it."""
        bot = f"bot_{field.name}" if field.look == "side" else "bot"
        named = bool(bot in found and as_text(row.values[found[bot]]).strip())
        if field.required:
            return field.look == "side" and named
        return field.kind != "text" or (field.generated and named)

    def made_ids(self, fields: Mapping[str, Any], cluster: str, annotator: str) -> tuple[str, str]:
        """The item's id, and its older one if that is another."""
        filled = {
            f.name: _texts(value) if f.kind in ("turns", "sources") else value
            for f in self.task.fields
            if (value := fields.get(f.name))
        }
        key = self.numbered(sorted(filled.items()), cluster, annotator)
        older = [(f.name, filled[f.name]) for f in self.older_fields if f.name in filled]
        if len(older) == len(filled):
            return key, ""
        return key, self.numbered(older, cluster, annotator, older=True)

    def numbered(self, filled: list[Any], cluster: str, annotator: str, older: bool = False) -> str:
        """Rows that say the same are separate items, numbered in the order that they come."""
        key = hashlib.blake2b(to_json([filled, cluster]), digest_size=8).hexdigest()
        counted = (key, annotator, older) if annotator or older else key
        count = self.occurrences[counted] = self.occurrences.get(counted, 0) + 1
        return key if count == 1 else f"{key}-{count}"

    def group_key(self, row: Row, found: Mapping[str, str]) -> bytes | None:
        """For a row that holds one member of each list: what the rows of its item share."""
        if "group" in self.reserved:
            return None
        for field in self.task.fields:
            cell = row.values.get(found.get(field.name, ""))
            if isinstance(cell, list) or parse_list(as_text(cell)) is not None:
                return None
        if not (group := read_name(row, found["group"], self.options)):
            raise row.error("is empty.", found["group"])
        shared = [found[f.name] for f in self.task.fields if f.kind == "text" and f.name in found]
        return to_json([group, *(read_name(row, column, self.options) for column in shared)])

    def gather(self, located: list[tuple[Row, dict[str, str]]]) -> ReadItem:
        first, found = located[0]
        rows = tuple(row for row, _ in located)
        values: dict[str, Any] = {}
        for column in dict.fromkeys(column for row in rows for column in row.values):
            cells = [row.values.get(column) for row in rows]
            values[column] = cells[0] if cells.count(cells[0]) == len(cells) else cells
        names = [read_name(first, found["group"], self.options)]
        for field in self.task.fields:
            if field.name not in found:
                continue
            if field.kind == "text":
                names.append(read_name(first, found[field.name], self.options))
                values[found[field.name]] = first.values[found[field.name]]
                continue
            texts = [self.text(r, f[field.name]) if field.name in f else None for r, f in located]
            filled = [bool(text and text.strip()) for text in texts]
            if field.required and not field.generated and not all(filled):
                raise rows[filled.index(False)].error("is empty.", found[field.name])
            values[found[field.name]] = [text or "" for text in texts] if any(filled) else None
        # The rows' own ids and clusters are about single answers, so they stay as extra columns.
        found = {name: c for name, c in found.items() if name not in ("id", "cluster")}
        if "cluster" in values:
            values["cluster (file)"] = values.pop("cluster")
        values["cluster"] = names[0]
        key = "/".join(filter(None, names))
        item = self.item(Row(values, first.number, first.file), found, key=key)
        item.cluster_name, item.gathered = names[0], rows
        return item


def _text_of(member: Any) -> str | None:
    if isinstance(member, dict):
        return text_in(member) or ("" if is_message(member) else None)
    return None if isinstance(member, list) else as_text(member)


def _texts(value: Any) -> list[str]:
    texts = (_text_of(member) or "" for member in members(value) if member is not None)
    return [text.replace("\r\n", "\n") for text in texts]


def _scalar_text(row: Row, column: str | None, cell: Any) -> str:
    if isinstance(cell, list | dict):
        raise row.error(f"must be a text, not {quote(as_text(cell))}.", column)
    return as_text(cell)


def _take_mark(extra: dict[str, Any]) -> bool:
    """A cell that says anything but true or false is the user's own, and stays."""
    said = as_text(extra[SET_ASIDE]).strip().lower()
    if said in ("true", "false", ""):
        del extra[SET_ASIDE]
    return said == "true"


def _as_cell(value: Any) -> str:
    return as_text(parse_cell(_unix_lines(value)))


def _unix_lines(cell: Any) -> Any:
    return cell.replace("\r\n", "\n") if isinstance(cell, str) else cell
