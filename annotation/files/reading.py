"""The one way into a file: CSV, TSV, JSON, JSON Lines, Parquet or a workbook, a row at a time."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from analysis.progress import Progress, silent
from annotation.files import inspect_logs, parlai, parquet, records
from annotation.files.delimited import plain_columns, read_delimited
from annotation.files.names import Wanted, all_names, match_columns, require_columns, usual
from annotation.files.paths import is_path, with_paths
from annotation.files.rows import Row, as_text, check_length
from annotation.files.source import Source, measure
from annotation.files.workbook import SIGNATURES, read_workbook

File = Source | Path | str


def as_source(file: File) -> Source:
    return file if isinstance(file, Source) else Source(Path(file))


def read_rows(
    file: File,
    expected: Collection[str] = (),
    progress: Progress = silent,
    notes: list[str] | None = None,
) -> Iterator[Row]:
    """Yields a file's rows. The format is told from the content, not from the name.

    `expected` holds folded column names, which help to find a header below a title. What had
    to be guessed is added to `notes`.
    Raises InputError for a file that is damaged, ambiguous, past a limit or without rows.
    """
    source = as_source(file)
    total = 0
    signature = source.signature()
    if signature.startswith(parquet.SIGNATURE):
        rows = parquet.read_parquet(source)
    elif signature.startswith(b"PK") and inspect_logs.is_log(source):
        rows = inspect_logs.read_log(source)
    elif signature.startswith(SIGNATURES):
        rows = read_workbook(source, expected, notes)
    else:
        text = measure(source)
        total, head = text.lines, text.head()
        if notes is not None and text.is_a_guess:
            notes.append(
                f"The text was taken for {text.encoding}; "
                "if its accents look wrong, name its encoding with --encoding."
            )
        if _is_json(source, head):
            rows = records.read_json(text, head)
        elif parlai.START.match(head):
            rows = parlai.read_parlai(text)
        else:
            rows = read_delimited(text, head, expected, notes)
    count = 0
    for count, row in enumerate(rows, 1):
        if not count % 5000:
            progress(count, max(total, count), "Reading")
        yield row
    if not count:
        raise source.error("the file has no rows. It needs a header and a row below it.")


def _is_json(source: Source, head: str) -> bool:
    return bool(records.START.match(head)) or source.suffix in (".json", ".jsonl", ".ndjson")


class Locator:
    """Finds the column of each wanted name in a row. JSON records may differ in their keys.

    With `insist`, the first row must have every column that the mapping names.
    """

    def __init__(
        self, wanted: Sequence[Wanted], mapping: Mapping[str, str] | None, insist: bool = True
    ) -> None:
        self.wanted, self.mapping, self.insist = wanted, mapping, insist
        self.known: dict[tuple[str, ...], dict[str, str]] = {}

    def __call__(self, row: Row) -> dict[str, str]:
        columns = tuple(row.values)
        if (found := self.known.get(columns)) is None:
            place = f"{row.file}, row {row.number}" if self.known else row.file
            found = match_columns(place, columns, self.wanted, self.mapping)
            asked = self.mapping if self.insist and not self.known else None
            require_columns(place, columns, self.wanted, found, asked)
            if len(self.known) < 1000:
                self.known[columns] = found
        return found


def read_columns(
    file: File,
    names: Sequence[str],
    *,
    may_be_empty: Collection[str] = (),
    mapping: Mapping[str, str] | None = None,
) -> Iterator[tuple[Row, dict[str, str]]]:
    """Each row with the stripped text of the named columns, found by their usual names too.

    An empty cell is an error unless its column is in `may_be_empty`; a JSON record may then
    leave the key out, so long as some record has it.
    """
    wanted = [usual(name, name not in may_be_empty) for name in names]
    seen: dict[str, str] = {}
    locate = Locator(wanted, mapping)
    for row in with_paths(read_rows(file, all_names(wanted, mapping)), mapping):
        found = locate(row)
        seen |= found
        cells = {name: as_text(row.values.get(found.get(name, ""))).strip() for name in names}
        for name, cell in cells.items():
            check_length(row, found.get(name), cell)
            if not cell and name not in may_be_empty:
                raise row.error("is empty.", found[name])
        yield row, cells
    require_columns(row.file, list(row.values), [usual(name) for name in names], seen, mapping)


def read_column_lists(
    file: File,
    names: Sequence[str],
    *,
    may_be_empty: Collection[str] = (),
    mapping: Mapping[str, str] | None = None,
) -> dict[str, list[str]]:
    """What `read_columns` gives, a list for each name. Several times as fast on a tidy table."""
    source = as_source(file)
    rows = read_columns(source, names, may_be_empty=may_be_empty, mapping=mapping)
    first, cells = next(rows)
    wanted, needed = [usual(name) for name in names], set(names).difference(may_be_empty)
    found = match_columns(first.file, list(first.values), wanted, mapping)
    # An empty row shows itself by an empty cell in a column that needs one.
    is_text = not source.signature().startswith((*SIGNATURES, parquet.SIGNATURE))
    if needed and len(found) == len(names) and is_text:
        text = measure(source)
        if not _is_json(source, head := text.head()) and not any(map(is_path, found.values())):
            plain = plain_columns(text, head, all_names(wanted, mapping), found.values())
            if plain and all(all(plain[found[name]]) for name in needed):
                return {name: plain[found[name]] for name in names}
    lists = {name: [cell] for name, cell in cells.items()}
    for _, cells in rows:
        for name, cell in cells.items():
            lists[name].append(cell)
    return lists
