"""Classify each row's topic and subtopic."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import click

from analysis.errors import InputError
from annotation.files.console import file_argument, map_option, out_option, print_rows, progress_bar
from annotation.files.items import read_items
from annotation.files.source import Source, measure
from annotation.plain_yaml import MAX_CHARACTERS
from annotation.tasks.base import Field
from annotation.tasks.topic import Topic
from annotation.taxonomy import OTHER, Taxonomy, default_taxonomy, from_text
from models_app.topics.method import DEFAULT_MODELS, Method
from models_app.topics.turns import Turn


class BlanksAllowed(Topic):
    """A log has empty turns. People cannot label one, but a model can say “other”."""

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        return tuple(replace(field, required=False) for field in super().fields)


@click.command()
@file_argument
@click.option(
    "--method",
    type=click.Choice(list(DEFAULT_MODELS)),
    default="default",
    help="Nearest phrases (the default), or the paper's NLI method, which is far slower.",
)
@click.option(
    "--taxonomy",
    "taxonomy_file",
    type=click.Path(path_type=Path),
    help="Your own topics, in YAML or JSON. By default, the paper's 18.",
)
@click.option("--model", default="", help="Another encoder or, for the paper's method, NLI model.")
@click.option("--threshold", type=float, help="Say “other” where the best topic scores less.")
@click.option("--suggest", is_flag=True, help="Print new topics for the rows in “other” instead.")
@map_option
@out_option
def command(
    file: Path,
    method: str,
    taxonomy_file: Path | None,
    model: str,
    threshold: float | None,
    suggest: bool,
    mapping: dict[str, str],
    out: Path | None,
) -> None:
    """Print each row of FILE with its predicted_topic, predicted_subtopic and scores.

    FILE has a column `text`, and may have `context`, a list of earlier turns.
    """
    how = Method(method, model, threshold)
    taxonomy = read_taxonomy(taxonomy_file) if taxonomy_file else default_taxonomy()
    items = list(read_items(file, BlanksAllowed({}), mapping))
    if not any("text" in item.fields for item in items):
        list(read_items(file, "topic", mapping))  # Names the missing column.
    turns = [Turn(item.fields.get("text", ""), item.fields.get("context") or ()) for item in items]

    from models_app.topics.classify import classify
    from models_app.topics.suggest import suggest_topics

    with progress_bar() as progress:
        predictions = classify(turns, taxonomy, how, progress=progress)
    if suggest:
        left = [turn.text for turn, p in zip(turns, predictions, strict=True) if p.topic == OTHER]
        print_rows(map(vars, suggest_topics(left, taxonomy, how)), out)
    else:
        pairs = zip(items, predictions, strict=True)
        print_rows(({**item.row.values, **p.as_columns(taxonomy)} for item, p in pairs), out)


def read_taxonomy(path: Path) -> Taxonomy:
    with measure(Source(path)).open() as file:
        text = file.read(MAX_CHARACTERS + 1)
    try:
        return from_text(text)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
