"""Write a study's report."""

from pathlib import Path

import click

from annotation.actions.studies import find_study
from annotation.files.console import out_option, output, progress_bar
from reports import stored
from reports.downloads import FORMATS


@click.command()
@click.argument("slug")
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(FORMATS)),
    help="svg gives a zip archive of the figures.  [default: by the ending of --out, else json]",
)
@click.option("--by", default="", metavar="COLUMN", help="Break every figure down by this column.")
@click.option("--snapshot", metavar="NAME", help="Also keep it in the study, under this name.")
@out_option
def command(slug: str, kind: str | None, by: str, snapshot: str | None, out: Path | None) -> None:
    """Write the report of the study SLUG: every figure with its interval and its source."""
    endings = {f".{one.suffix}": name for name, one in FORMATS.items()}
    kind = kind or endings.get(out.suffix.lower() if out else "", "json")
    study = find_study(slug)
    with output(out) as file, progress_bar() as progress:
        report = stored.fresh(study, by, progress)
        if snapshot is not None:
            stored.keep_snapshot(report, snapshot[:200])
        file.write(FORMATS[kind].write(report.document, report.figures))
