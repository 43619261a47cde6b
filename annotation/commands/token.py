"""Print a new API token for a user."""

import click

from annotation.access import find_user
from annotation.actions.api_tokens import create_api_token


@click.command()
@click.argument("user")
@click.option("--name", default="command line", help="What the token is for.")
def command(user: str, name: str) -> None:
    click.echo(create_api_token(find_user(user), name[:100]))
