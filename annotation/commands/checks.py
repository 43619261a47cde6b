"""Add hidden checks from a file: an item's columns, and one for each right answer."""

from pathlib import Path

import click

from annotation.actions.studies import find_study
from annotation.crowd.quality.checks import checks_from_file
from annotation.files.console import file_argument


@click.command()
@click.argument("slug")
@file_argument
def command(slug: str, file: Path) -> None:
    click.echo(f"New checks: {checks_from_file(find_study(slug), file)}.", err=True)
