"""Write a study's items, votes, labels or its judge's predictions."""

from pathlib import Path

import click

from annotation.actions.studies import find_study
from annotation.files.console import out_option, output, progress_bar
from annotation.transfer.exports import FORMATS, TABLES, export, why_empty


@click.command()
@click.argument("slug")
@click.argument("table", type=click.Choice(TABLES))
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS)),
    help="[default: as --out ends, or else jsonl]",
)
@click.option("--details", is_flag=True, help="Add each vote's standing, guidelines and time.")
@click.option(
    "--real-names", is_flag=True, help="Name annotators as the study does, not by pseudonym."
)
@out_option
def command(
    slug: str, table: str, form: str | None, details: bool, real_names: bool, out: Path | None
) -> None:
    suffix = out.suffix.lower().lstrip(".") if out else ""
    form = form or (suffix if suffix in FORMATS else "jsonl")
    study = find_study(slug)
    with output(out) as file, progress_bar() as progress:
        file.writelines(
            export(study, table, form, details=details, real_names=real_names, progress=progress)
        )
    if why := why_empty(study, table):
        click.echo(why, err=True)
