"""Save every study, account and stored file to one file. Safe while people vote."""

from pathlib import Path

import click

from annotation.files.console import progress_bar
from sayso.backup.writing import back_up


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    with progress_bar() as progress:
        manifest = back_up(file, progress)
    rows = sum(table["rows"] for table in manifest["tables"].values())
    click.echo(f"Saved {rows:,} rows and {manifest['files']:,} files to {file}.")
