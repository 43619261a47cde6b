"""Registering servers. Pages and the API let only a site admin call these."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from analysis.errors import InputError
from annotation.actions.log import log
from models_app.bots.served import endpoint as served
from models_app.models import Endpoint


def endpoints_for(user: User) -> QuerySet[Endpoint]:
    return Endpoint.objects.all() if user.is_superuser else Endpoint.objects.filter(offered=True)


def save_endpoint(endpoint: Endpoint, user: User | None = None) -> Endpoint:
    endpoint.base_url = served.Endpoint(**endpoint.options()).base_url
    if len(endpoint.base_url) > 400 or len(endpoint.key_variable) > 100:
        raise InputError("The server’s address or its key’s variable is too long.")
    others = Endpoint.objects.exclude(pk=endpoint.pk)
    if others.filter(base_url=endpoint.base_url).exists():
        raise InputError(f"{endpoint.base_url} is already registered.")
    if endpoint.key_variable and (owner := others.filter(key_variable=endpoint.key_variable)):
        raise InputError(
            f"{endpoint.key_variable} holds the key of {owner[0].base_url} and goes there alone."
        )
    verb = "changed" if endpoint.pk else "registered"
    endpoint.save()
    log(None, user, f"{verb} the server {endpoint.base_url}")
    return endpoint


def remove_endpoint(endpoint: Endpoint, user: User | None = None) -> None:
    if bot := endpoint.bots.select_related("study").first():
        raise InputError(
            f"The bot {bot} in “{bot.study}” runs on this server. To stop its use, "
            "no longer offer it."
        )
    endpoint.delete()
    log(None, user, f"removed the server {endpoint.base_url}")


def endpoint_from_command(**given: Any) -> Endpoint:
    """The registered server with that address, or a new one that only site admins may choose."""
    named = served.Endpoint.from_command(**given)
    endpoint = Endpoint.objects.filter(base_url=named.base_url).first() or Endpoint(
        key_variable=named.key_variable, offered=False
    )
    before = endpoint.options()
    for name, value in (given | {"base_url": named.base_url}).items():
        setattr(endpoint, name, value)
    return endpoint if endpoint.options() == before else save_endpoint(endpoint)
