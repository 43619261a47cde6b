"""The options that name the graders' models, for `grade` and `grade-study`."""

from collections.abc import Callable
from typing import Any

import click

from models_app.graders.models import Models


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    nli = f"The NLI model that reads meaning and support.  [default: {Models.nli}]"
    embedder = f"The sentence encoder that reads tone.  [default: {Models.embedder}]"
    command = click.option("--embedder", metavar="NAME", help=embedder)(command)
    return click.option("--nli", metavar="NAME", help=nli)(command)
