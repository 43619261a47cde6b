"""The options that the `distinct` and `consistency` commands share."""

from typing import Any

import click

from models_app.bots.served.endpoint import Endpoint
from models_app.distinct.encoders import named_encoder
from models_app.distinct.sets import METHODS
from models_app.embeddings import Encoder
from models_app.nli import DEFAULT_NLI

method_option = click.option(
    "--method",
    type=click.Choice(METHODS),
    default="default",
    help="Compare what the answers assert (the default), or use the paper's method.",
)
model_option = click.option(
    "--model",
    default="",
    help="Another sentence-transformers model, or openai:MODEL for an embeddings server.",
)
nli_option = click.option(
    "--nli",
    default=DEFAULT_NLI,
    help="Another NLI model to read the answers. The counter is fitted to it on first use.",
)


def chosen_encoder(model: str, endpoint: dict[str, Any]) -> Encoder | None:
    served = any(value is not None for value in endpoint.values())
    return named_encoder(model, Endpoint.from_command(**endpoint) if served else None)
