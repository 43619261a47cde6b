"""Write a study's report."""

from pathlib import Path
from typing import Any

import click

from annotation.actions.studies import find_study
from annotation.files.console import out_option, output, progress_bar
from reports import stored
from reports.checks import parse_conditions, with_checks
from reports.downloads import FORMATS
from reports.failures.work import group, wants_grouping
from reports.gate import outcome
from reports.study.asked import BETTER, PERIODS, Asked


@click.command()
@click.argument("slug")
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(FORMATS)),
    help="svg gives a zip archive of the figures.  [default: by the ending of --out, else json]",
)
@click.option(
    "--by",
    metavar="COLUMN",
    help="Break every figure down by this column, or by none. A column of dates gives a trend.",
)
@click.option("--every", type=click.Choice(PERIODS), help="The period of that trend.")
@click.option("--bot", metavar="NEW", help="The bot to decide on. --fail-if checks it alone.")
@click.option("--against", metavar="OLD", help="Say if --bot is better or worse than this one.")
@click.option("--figure", help="The figure that decides, such as accuracy.  [default: the first]")
@click.option(
    "--margin",
    metavar="SIZE",
    help="A smaller change counts as none, as in 0.02 or 2%.  [default: 3% of the figure's range]",
)
@click.option("--better", type=click.Choice(list(BETTER)), help="That figure's good direction.")
@click.option(
    "--fail-if",
    multiple=True,
    metavar="CONDITION",
    help="Exit with 1 if it holds or its figure is undefined, as in 'accuracy.low<0.8', "
    "'change.accuracy.high<0', 'worse' or 'undecided'. May be repeated.",
)
@click.option("--snapshot", metavar="NAME", help="Also keep it in the study, under this name.")
@out_option
def command(
    slug: str,
    kind: str | None,
    fail_if: tuple[str, ...],
    snapshot: str | None,
    out: Path | None,
    **options: Any,
) -> None:
    """Write the report of the study SLUG: every figure with its interval and its source."""
    endings = {f".{one.suffix}": name for name, one in FORMATS.items()}
    kind = kind or endings.get(out.suffix.lower() if out else "", "json")
    asked = Asked.of(options)
    conditions = parse_conditions(fail_if, bool(asked.against))
    study = find_study(slug)
    with output(out) as file, progress_bar() as progress:
        report = stored.fresh(study, asked, progress)
        # A build that waits for a decision must not wait for a model's download.
        if wants_grouping(report) and not (conditions or asked.against):
            group(study, progress)
            report = stored.fresh(study, asked, progress)
        document, figures = with_checks(
            report.document, report.figures, conditions, options["bot"] or ""
        )
        if snapshot is not None:
            stored.keep_snapshot(report, snapshot[:200])
        file.write(FORMATS[kind].write(document, figures))
    said = [figures["finding"]] * ("decision" in figures or "trend" in figures)
    said += [figures.get("decision", {}).get("next", ""), *map(outcome, figures.get("checks", ()))]
    for words in filter(None, said):
        # A bot's name must not be able to steer the terminal.
        click.echo("".join(filter(str.isprintable, words)), err=True)
    if any(check["failed"] for check in figures.get("checks", ())):
        raise SystemExit(1)
