"""Correct a model's rate with people's labels on a random sample."""

from pathlib import Path

import click

from analysis.correction import corrected_rate
from annotation.files.console import file_argument, map_option, out_option, print_json
from reports.label_files import read_predictions


@click.command()
@file_argument
@map_option
@out_option
def command(file: Path, mapping: dict[str, str], out: Path | None) -> None:
    """Estimate a rate from FILE, with a 95% interval that allows for the model's bias.

    Every row has `predicted`, from 0 to 1. Rows drawn at random also have `label`, 0 or 1.
    Where rows share a question or a dialogue, a column `cluster` names it. Where their chances of
    being drawn were not equal, as after `sayso pick`, a column `chance` has them.
    """
    print_json(corrected_rate(*read_predictions(file, mapping)).as_json(), out)
