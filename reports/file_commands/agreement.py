"""Measure how far annotators agree, in a file of votes."""

from pathlib import Path

import click

from analysis.agreement import agreement, pairwise_cohen
from analysis.distances import Level
from analysis.errors import InputError
from annotation.files.console import file_argument, map_option, out_option, print_json
from reports.label_files import read_votes


@click.command()
@file_argument
@click.option(
    "--level",
    type=click.Choice(["nominal", "ordinal", "interval", "set"]),
    default="nominal",
    show_default=True,
    help="What the labels are, for alpha. A set is a JSON list, or choices joined by |.",
)
@click.option("--order", metavar="LOW,...,HIGH", help="The order of labels that are words.")
@map_option
@out_option
def command(
    file: Path, level: Level, order: str | None, mapping: dict[str, str], out: Path | None
) -> None:
    """Measure agreement in FILE, which has the columns item, annotator and label.

    Prints raw agreement, Krippendorff's alpha, Fleiss' kappa, unanimity, and Cohen's kappa for
    pairs among the ten busiest annotators, each with its 95% interval.
    """
    if order and level not in ("ordinal", "interval"):
        raise InputError("--order needs --level ordinal or --level interval.")
    ranked = [label.strip() for label in order.split(",")] if order else []
    votes = read_votes(file, mapping, level, ranked)
    result = {
        **{name: value.as_json() for name, value in agreement(votes, level).items()},
        "cohen_kappa": [pair.as_json() for pair in pairwise_cohen(votes)],
        "level": level,
        "items": len(votes.item_names),
        "annotators": len(votes.annotator_names),
        "votes": len(votes),
    }
    print_json(result, out)
