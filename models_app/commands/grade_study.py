"""Grade a study's answers, and compare the grades with people's labels."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import click
from django.core.files.storage import default_storage

from analysis.errors import InputError
from annotation.actions.studies import find_study
from annotation.files.console import out_option, print_json, progress_bar
from models_app.bots.served.options import endpoint_options
from models_app.bots.site.command_line import bot_from_command
from models_app.judges.site.actions import grade_here
from models_app.judges.site.api import GradingSerializer
from models_app.judges.site.methods import DEFAULT_ENCODER, FOLDS, METHODS


@click.command()
@click.argument("slug")
@click.option("--method", type=click.Choice(list(METHODS)), help="[default: default]")
@click.option("--judge", metavar="BOT", help="Have this bot grade.")
@click.option("--encoder", metavar="NAME", help=f"Fine-tune this.  [default: {DEFAULT_ENCODER}]")
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write refitted graders to this folder, for `sayso grade --grader`.",
)
@endpoint_options
@out_option
def command(
    slug: str,
    method: str | None,
    judge: str | None,
    encoder: str | None,
    save: Path | None,
    out: Path | None,
    **endpoint: Any,
) -> None:
    study = find_study(slug)
    chosen = {method, judge and "judge", encoder and "encoder"} - {None, ""}
    if len(chosen) > 1:
        raise InputError("Choose one method: --method, --judge and --encoder disagree.")
    method = next(iter(chosen), None) or "default"
    if save and method not in FOLDS:
        raise InputError("Only the methods refit and encoder make a grader to save.")
    judging = bot_from_command(study, judge, **endpoint) if judge else nullcontext()
    with judging as bot, progress_bar() as progress:
        run = grade_here(study, method, bot, encoder, progress)
    if save:
        with default_storage.open(run.results["file"]) as file, ZipFile(file) as archive:
            try:
                archive.extractall(save)
            except OSError as error:
                raise InputError(f"Cannot write {save}: {error.strerror}.") from error
    print_json(GradingSerializer(run).data, out)
