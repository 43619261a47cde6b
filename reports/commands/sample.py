"""Plan and draw the random sample that people judge."""

from pathlib import Path

import click

from annotation.actions.studies import find_study
from annotation.files.console import out_option, print_json, progress_bar
from reports import stored
from reports.sampling import draw_sample, plan_study


@click.group()
def command() -> None:
    pass


@command.command()
@click.argument("slug")
@click.option(
    "--margin",
    default=0.03,
    show_default=True,
    help="Half the width of the interval wanted.",
)
@out_option
def plan(slug: str, margin: float, out: Path | None) -> None:
    """Print the questions, items, votes, hours and cost that a precision needs."""
    study = find_study(slug)
    with progress_bar() as progress:
        report = stored.fresh(study, progress=progress)
    print_json(plan_study(study, report, margin), out)


@command.command()
@click.argument("slug")
@click.option("--questions", type=int, required=True, help="How many questions or dialogues.")
def draw(slug: str, questions: int) -> None:
    """Ask people about a random sample of the items, and about no others."""
    sample = draw_sample(find_study(slug), questions)
    print_json({"size": sample.size, "population": sample.population, "seed": sample.seed})
