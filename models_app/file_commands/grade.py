"""Say whether each answer in a file is correct, and how sure it sounds.

Reads question, gold_answers and answer. Prints each row with p_correct, predicted_correct,
predicted_confidence (OT, DK, LO or HI), confidence_score and p_confident.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click

from analysis.errors import InputError
from analysis.progress import Progress
from annotation.files.console import file_argument, map_option, out_option, print_rows, progress_bar
from annotation.files.items import read_items
from models_app.bots.loading import load_bot
from models_app.bots.served.options import endpoint_options
from models_app.graders.answered import Answered
from models_app.graders.grade import BATCH, SHIPPED, Graders, grade
from models_app.graders.judge import Judge
from models_app.graders.rules import RULES
from models_app.graders.saved import load_graders


@click.command()
@file_argument
@click.option(
    "--method",
    type=click.Choice(["default", "paper"]),
    help="paper: a gold alias as whole words, and stock phrases for tone.",
)
@click.option(
    "--grader",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Use graders that were refitted on a study's votes.",
)
@click.option("--judge", metavar="BOT", help="Have this bot grade.")
@endpoint_options
@map_option
@out_option
def command(
    file: Path,
    method: str | None,
    grader: Path | None,
    judge: str | None,
    mapping: dict[str, str],
    out: Path | None,
    **endpoint: Any,
) -> None:
    if sum(map(bool, (method, grader, judge))) > 1:
        raise InputError("Give only one of --method, --grader and --judge.")
    total = _count(file, mapping)
    judging = Judge(load_bot(judge, **endpoint)) if judge else None
    fitted = load_graders(grader) if grader else RULES if method == "paper" else SHIPPED
    with progress_bar() as progress:
        print_rows(
            _rows(file, mapping, judging.graders if judging else fitted, total, progress), out
        )
    if judging and judging.unreadable:
        click.echo(
            f"{judging.unreadable:,} of the judge’s {judging.asked:,} replies held no verdict; "
            "the built-in graders gave those.",
            err=True,
        )


def _count(file: Path, mapping: dict[str, str]) -> int:
    """A first reading, so that a bad row stops the command before it prints or pays anything."""
    total, answered = 0, False
    for item in read_items(file, "confidence", mapping):
        total += 1
        answered = answered or item.fields.get("answer") is not None
    if not answered:
        raise InputError(
            f"{file} has no answers to grade. Name their column with --map answer=COLUMN."
        )
    return total


def _rows(
    file: Path, mapping: dict[str, str], graders: Graders, total: int, progress: Progress
) -> Iterator[dict[str, Any]]:
    items, done = iter(read_items(file, "confidence", mapping)), 0
    while batch := list(islice(items, BATCH)):
        grades = grade([Answered.of(item.fields) for item in batch], graders)
        for item, each in zip(batch, grades, strict=True):
            yield {**item.row.values, **each.as_json()}
        done += len(batch)
        progress(done, total, "Grading")
