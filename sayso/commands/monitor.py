"""Print a token with which Prometheus can read /metrics."""

import click
from django.contrib.auth.models import Group, User
from django.db import transaction

from analysis.errors import InputError
from annotation.models import ApiToken
from annotation.tokens import new_token
from sayso.monitoring import MONITORS


@click.command()
@click.argument("name")
@transaction.atomic
def command(name: str) -> None:
    """Make an account NAME that may read /metrics and is in no study, and print its token.

    Run again, it replaces the token.
    """
    group, _ = Group.objects.get_or_create(name=MONITORS)
    if not 1 <= len(name) <= 150 or User.objects.filter(username=name).exclude(groups=group):
        raise InputError(f"The name {name!r:.60} is taken, empty or over 150 characters.")
    user = User.objects.filter(username=name).first() or User.objects.create_user(name)
    user.groups.add(group)
    token, digest = new_token()
    ApiToken.objects.update_or_create(user=user, name="Prometheus", defaults={"digest": digest})
    click.echo(token)
