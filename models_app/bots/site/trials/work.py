"""Trying an endpoint: one request and its reply, made by a worker, since that has the key."""

import json
from typing import Any

from django.contrib.auth.models import User
from django.urls import reverse

from analysis.errors import InputError
from jobs.actions import start
from jobs.context import JobContext
from jobs.models import Job
from jobs.registry import Result, job
from models_app.bots.protocol import DEFAULT_SETTINGS
from models_app.bots.served import endpoint as served
from models_app.bots.served.api import ApiBot
from models_app.bots.served.chat import ServedBot
from models_app.bots.served.connection import Connection, Response, parse
from models_app.bots.storable import storable
from models_app.models import Endpoint

QUESTION = "What can you help me with?"
SHOWN = 4000
"""Characters of a body."""


def start_trial(endpoint: Endpoint, user: User, question: str, model: str = "") -> Job:
    if not (endpoint.call or model):
        raise InputError("Name one of the server’s models to try.")
    params = {"endpoint": endpoint.pk, "question": question, "model": model}
    params["options"] = endpoint.options()
    return start(trial, params, title=f"Trying {endpoint}"[:200], user=user, once=True, served=True)


def latest_trial(endpoint: Endpoint) -> Job | None:
    """None once its settings have changed."""
    last = Job.objects.filter(kind=trial.kind, params__endpoint=endpoint.pk).order_by("pk").last()
    return last if last and last.params["options"] == endpoint.options() else None


@job("try-endpoint", queue="models")
def trial(ctx: JobContext) -> Result:
    stored = Endpoint.objects.filter(pk=ctx.params["endpoint"]).first()
    if stored is None:
        raise InputError("This server has been removed.")
    endpoint = served.Endpoint(**stored.options())
    bot = ApiBot("", endpoint) if endpoint.call else ServedBot(ctx.params["model"], endpoint)
    connection = bot.connection
    connection.watched = []
    result: Result = {"url": reverse("try-endpoint", args=[stored.pk])}
    try:
        with bot.caller.once():
            reply = bot.ask(ctx.params["question"], DEFAULT_SETTINGS)
        result |= {"answer": reply.text[:SHOWN], "problem": reply.problem, "seconds": reply.seconds}
        result["sources"] = None if reply.sources is None else len(reply.sources)
    except InputError as error:
        result["problem"] = str(error)
    for request, response in connection.watched[-1:]:
        headers = [f"{name}: {value}" for name, value in request.headers.items()]
        head = [f"{request.method} {request.url}", *headers, "", ""]
        sent = connection.redact("\n".join(head) + _laid_out(request.content.decode()))
        # Where a key is too short to be blanked in an answer, it is still not shown here.
        result["request"] = (sent.replace(connection.key, "[key]") if connection.key else sent)[
            :SHOWN
        ]
        result["reply"] = _shown(response, connection, result.get("answer", "")) if response else ""
    return dict(storable(result | {"message": result["problem"] or "It answered."}))


def _shown(response: Response, connection: Connection, answer: str) -> str:
    head = f"{response.status} {response.kind}\n\n"
    # A refusal may quote part of the key, and a stream may spell it over several events.
    if connection.key and (response.status == 401 or "[key]" in answer):
        return f"{head}The rest is not shown, since it may hold the key."
    return head + str(connection.redact(_laid_out(response.text)))[:SHOWN]


def _laid_out(text: str) -> str:
    value: Any = parse(text)
    return text if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
