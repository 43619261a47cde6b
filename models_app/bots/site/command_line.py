"""The bot that a command names."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.db import transaction

from analysis.errors import InputError
from annotation.models import Study
from models_app.bots.loading import is_served, split_name
from models_app.bots.served.endpoint import SERVER_OPTIONS
from models_app.bots.site.actions import add_bot, remove_bot
from models_app.bots.site.endpoints import endpoint_from_command, endpoint_from_file, with_options
from models_app.bots.site.loading import named_by_a_command
from models_app.models import Bot, Endpoint


@contextmanager
def bot_from_command(study: Study, named: str, **options: Any) -> Iterator[Bot]:
    """One of the study's bots, or a new one, which is taken back if it fails without answering."""
    given = {name: value for name, value in options.items() if value is not None}
    server = {name: given.pop(name) for name in SERVER_OPTIONS if name in given}
    known = None if given or "base_url" in server else study.bots.filter(name=named).first()
    provider, located = split_name(known.model if known else named)
    if provider == "api" and named.startswith("api:") and Path(located).expanduser().is_file():
        known = None  # Its file may have changed since.
    bots, servers = set(study.bots.all()), list(Endpoint.objects.all())
    with named_by_a_command(f"{provider}:{located}", server):
        with transaction.atomic():
            endpoint = None if provider == "py" else _endpoint(known, named, server)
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


def _endpoint(known: Bot | None, named: str, server: dict[str, Any]) -> Endpoint | None:
    if known and known.endpoint:
        return with_options(known.endpoint, server)
    if known and server:
        raise InputError(f"{known} runs on this machine, and takes no server’s options.")
    if known:
        return None
    provider, located = split_name(named)
    if provider == "api":
        return endpoint_from_file(located, **server)
    return endpoint_from_command(**server) if server or is_served(named) else None
