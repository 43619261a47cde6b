"""The bot that a command names."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import transaction

from analysis.errors import InputError
from annotation.models import Study
from models_app.bots.loading import is_served
from models_app.bots.served.endpoint import SERVER_OPTIONS
from models_app.bots.site.actions import add_bot, remove_bot
from models_app.bots.site.endpoints import endpoint_from_command
from models_app.models import Bot, Endpoint


@contextmanager
def bot_from_command(study: Study, named: str, **options: Any) -> Iterator[Bot]:
    """One of the study's bots, or a new one, which is taken back if it fails without answering."""
    given = {name: value for name, value in options.items() if value is not None}
    server = {name: given.pop(name) for name in SERVER_OPTIONS if name in given}
    known = None if given or "base_url" in server else study.bots.filter(name=named).first()
    bots, servers = set(study.bots.all()), list(Endpoint.objects.all())
    with transaction.atomic():
        if known and not known.endpoint and server:
            raise InputError(f"{known} runs on this machine, and takes no server’s options.")
        if known and known.endpoint:
            server["base_url"] = known.endpoint.base_url
        served = server or (not known and is_served(named))
        endpoint = endpoint_from_command(**server) if served else None
        bot = known or add_bot(study, named, endpoint=endpoint, **given)
    try:
        yield bot
    except InputError:
        if bot not in bots:
            with suppress(InputError):  # It has answers, so the next run goes on from them.
                remove_bot(bot)
        if endpoint in servers:
            servers[servers.index(endpoint)].save()
        elif endpoint and not endpoint.bots.exists():
            endpoint.delete()
        raise
