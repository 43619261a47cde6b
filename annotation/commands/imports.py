"""List a study's imports, and undo one."""

from pathlib import Path

import click

from analysis.errors import InputError
from annotation.actions.studies import find_study
from annotation.correcting.selection import UnconfirmedError
from annotation.files.console import out_option, print_rows, progress_bar
from annotation.transfer.reverting import check_undo, undo_import


@click.group()
def command() -> None:
    pass


@command.command("list")
@click.argument("slug")
@out_option
def list_(slug: str, out: Path | None) -> None:
    """Print a line of JSON for each import that can be undone, newest first."""
    imports = find_study(slug).imports.order_by("-pk")
    print_rows(imports.values("id", "file", "summary", "created_at"), out)


@command.command()
@click.argument("slug")
@click.argument("number", type=click.IntRange(1, 2**62), required=False)
@click.option("--yes", is_flag=True, help="Go ahead although later votes are affected.")
def undo(slug: str, number: int | None, yes: bool) -> None:
    """Take back what an import added or changed. By default, the latest one."""
    imports = find_study(slug).imports.order_by("-pk")
    if (chosen := (imports.filter(pk=number) if number else imports).first()) is None:
        raise InputError(f"There is no such import to undo. See: sayso imports list {slug}")
    try:
        check_undo(chosen, confirmed=yes)
    except UnconfirmedError as cost:
        raise InputError(f"{cost} To go ahead, add --yes.") from cost
    with progress_bar() as progress:
        outcome = undo_import(chosen, progress=progress)
    click.echo(outcome, err=True)
