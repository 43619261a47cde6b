"""Registering servers. Pages and the API let only a site admin call these."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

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
    if not endpoint.call and others.filter(base_url=endpoint.base_url, call__isnull=True).exists():
        raise InputError(f"{endpoint.base_url} is already registered.")
    if endpoint.pk and (bot := endpoint.bots.first()):
        was = Endpoint.objects.get(pk=endpoint.pk)
        if bool(was.call) != bool(endpoint.call):
            raise InputError(f"The bot {bot} runs on this server, so its kind cannot change.")
    for other in others.filter(key_variable=endpoint.key_variable).exclude(key_variable=""):
        # A team may have several endpoints on one host.
        one_host = urlsplit(other.base_url)[:2] == urlsplit(endpoint.base_url)[:2]
        if not (one_host and (endpoint.call or other.call)):
            raise InputError(
                f"{endpoint.key_variable} holds the key of {other.base_url} and goes there alone."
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
    servers = Endpoint.objects.filter(base_url=named.base_url, call__isnull=True)
    endpoint = servers.first() or Endpoint(key_variable=named.key_variable, offered=False)
    return with_options(endpoint, given | {"base_url": named.base_url})


def endpoint_from_file(file: str, **given: Any) -> Endpoint:
    """The same for the file of an `api:` bot."""
    named = served.Endpoint.from_file(file, **given)
    there = Endpoint.objects.filter(base_url=named.base_url)
    same = next((one for one in there if one.call == named.call), Endpoint(offered=False))
    return with_options(same, asdict(named))


def with_options(endpoint: Endpoint, options: Mapping[str, Any]) -> Endpoint:
    before = endpoint.options()
    for name, value in options.items():
        setattr(endpoint, name, value)
    return endpoint if endpoint.options() == before else save_endpoint(endpoint)
