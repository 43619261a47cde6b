"""Load a backup into this installation, on SQLite or PostgreSQL."""

from pathlib import Path

import click
from django.conf import settings
from django.contrib.auth.models import User

from analysis.errors import InputError
from annotation.files.console import progress_bar
from annotation.models import Study
from sayso.backup.reading import restore


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Discard the studies and accounts that are here.")
def command(file: Path, replace: bool) -> None:
    # One account may be the admin that `sayso serve` made.
    if not replace and (Study.objects.exists() or User.objects.count() > 1):
        raise InputError(
            "This installation already has studies or accounts. "
            "Restore into an empty one, or add --replace to discard them."
        )
    with progress_bar() as progress:
        manifest = restore(file, progress)
    (settings.SAYSO_HOME / "first_admin_password").unlink(missing_ok=True)
    rows = sum(table["rows"] for table in manifest["tables"].values())
    click.echo(
        f"Restored {rows:,} rows and {manifest['files']:,} files, as of {manifest['made_at']}."
    )
