"""Learn when a bot is right, and score that on test questions."""

from typing import Any

import click
from django.conf import settings

from models_app.calibration.command_line import execute, run_options
from models_app.calibration.run import calibrate


@click.command()
@run_options
def command(**options: Any) -> None:
    """Learn when a bot is right, and score that on test questions.

    Fits the default calibrator and the paper's network, and prints their figures beside those of
    sequence probability and the base rate. Run it again after a kill and it resumes.
    """
    execute(calibrate, settings.SAYSO_HOME / "cache" / "training", options)
