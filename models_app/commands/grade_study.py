"""Run a judge on a study, and compare its verdicts with people's labels."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import click
from django.core.files.storage import default_storage

from analysis.errors import InputError
from annotation.actions.studies import find_study
from annotation.files.console import out_option, print_json, progress_bar
from annotation.files.saving import whole_folder
from models_app.bots.served.options import endpoint_options
from models_app.bots.site.command_line import bot_from_command
from models_app.embeddings import SMALL_ENCODER
from models_app.graders.site.judge import RefittedGraders
from models_app.judges.site.actions import judge_here
from models_app.judges.site.api import GradingSerializer
from models_app.judges.site.kinds import draft_for, kind_of, kinds

METHODS = list(dict.fromkeys(method for kind in kinds() for method in kind.methods))


@click.command()
@click.argument("slug")
@click.option("--method", type=click.Choice(METHODS), help="[default: default]")
@click.option("--judge", metavar="BOT", help="Have this bot grade.")
@click.option("--encoder", metavar="NAME", help=f"Fine-tune this.  [default: {SMALL_ENCODER}]")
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
    judging = bot_from_command(study, judge, **endpoint) if judge else nullcontext()
    with judging as bot, progress_bar() as progress:
        draft = draft_for(study, None, method, judge=bot, encoder=encoder)
        if save and not isinstance(kind_of(draft), RefittedGraders):
            raise InputError("Only refitted graders can be saved: use the method refit or encoder.")
        run = judge_here(draft, progress)
    if save:
        with default_storage.open(run.results["file"]) as file, whole_folder(save) as folder:
            ZipFile(file).extractall(folder)
    print_json(GradingSerializer(run).data, out)
