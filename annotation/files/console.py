"""What commands share: results to standard output or a file, progress to standard error."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Any

import click
import orjson

from analysis.progress import Progress
from annotation.files.options import parse_mapping
from annotation.files.rows import to_json
from annotation.files.saving import standard_output, whole_file

file_argument = click.argument("file", type=click.Path(path_type=Path))
out_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the result to this file, not to standard output.",
)
map_option = click.option(
    "--map",
    "mapping",
    multiple=True,
    metavar="FIELD=COLUMN",
    callback=lambda context, option, pairs: parse_mapping(pairs),
    help="Read a field from this column, or JMESPath into the row. QUESTION:WORD=ANSWER says what "
    "a word in a vote means. May be repeated.",
)


def output(out: Path | None) -> AbstractContextManager[IO[bytes]]:
    """Standard output, or a file that replaces `out` only once it is whole."""
    return standard_output() if out is None or str(out) == "-" else whole_file(out)


def print_json(value: object, out: Path | None = None) -> None:
    with output(out) as file:
        file.write(to_json(value, orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS) + b"\n")


def print_rows(rows: Iterable[Mapping[str, Any]], out: Path | None = None) -> None:
    """Prints each row as a line of JSON."""
    with output(out) as file:
        for row in rows:
            file.write(to_json(row, orjson.OPT_NON_STR_KEYS) + b"\n")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A Progress drawn on standard error: a bar on a terminal or in a notebook, else lines."""
    bar: Any = None
    current = None

    def show(done: int, total: int, stage: str) -> None:
        nonlocal bar, current
        if sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel"):
            if stage != current:
                from tqdm import tqdm

                if bar is not None:
                    bar.close()
                bar = tqdm(desc=stage, total=total or None, leave=False, unit="")
            bar.total = total or None
            bar.update(done - bar.n)
        elif stage != current:
            click.echo(stage, err=True)
        current = stage

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
