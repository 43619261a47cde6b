"""Count the different things that a bot says in each set of answers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from analysis.errors import InputError
from annotation.files.console import file_argument, map_option, out_option, print_rows, progress_bar
from annotation.files.items import ReadItem, read_items
from models_app.bots.served.options import endpoint_options
from models_app.distinct.count import count_distinct
from models_app.distinct.options import chosen_encoder, method_option, model_option, nli_option
from models_app.distinct.sets import AnswerSet, Count, unread_warnings


@click.command()
@file_argument
@method_option
@model_option
@nli_option
@endpoint_options
@map_option
@out_option
def command(
    file: Path,
    method: str,
    model: str,
    nli: str,
    mapping: dict[str, str],
    out: Path | None,
    **endpoint: Any,
) -> None:
    """Print each row of FILE with predicted_distinct, predicted_clusters and representative.

    FILE has the lists `questions` and `answers`, or one row an answer with `group`. For a chat
    log, whose questions are not grouped yet, use `sayso consistency`.
    """
    items = list(read_items(file, "distinct", mapping))
    sets = [_answer_set(item) for item in items]
    if len(sets) > 1 and all(len(each.answers) == 1 for each in sets):
        click.echo(
            "Each set has one answer. `sayso consistency` groups a log's questions.", err=True
        )
    with progress_bar() as progress:
        counts = count_distinct(sets, method, chosen_encoder(model, endpoint), progress, nli)
    for warning in unread_warnings(counts):
        click.echo(warning, err=True)
    rows = [row for pair in zip(items, counts, strict=True) for row in _rows(*pair)]
    print_rows((values for _, values in sorted(rows, key=lambda row: row[0])), out)


def _answer_set(item: ReadItem) -> AnswerSet:
    try:
        return AnswerSet.of(item.fields)
    except InputError as error:
        raise item.row.error(str(error)) from error


def _rows(item: ReadItem, count: Count) -> Iterator[tuple[int, dict[str, Any]]]:
    """The item's input rows, each with its place in the file."""
    columns = count.as_json()
    if not item.gathered:
        yield item.row.number, item.row.values | columns
    for row, cluster in zip(item.gathered, count.clusters, strict=False):
        yield row.number, row.values | columns | {"predicted_cluster": cluster}
