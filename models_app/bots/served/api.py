"""A team's own JSON endpoint as a bot."""

import json
from dataclasses import asdict
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from annotation.files.names import list_names
from annotation.tasks.conversations import members
from models_app.bots.prompts import messages
from models_app.bots.protocol import DEFAULT_SETTINGS, BotSettings, Prompt, Reply
from models_app.bots.served.call import Call
from models_app.bots.served.connection import Connection, Response
from models_app.bots.served.endpoint import Endpoint
from models_app.bots.served.failures import Failure
from models_app.bots.served.remote import RemoteBot, Schema
from models_app.bots.served.values import count_of, reply_from, values_for

MAX_BYTES = 8 * 2**20


class ApiBot(RemoteBot):
    def __init__(self, name: str, endpoint: Endpoint) -> None:
        super().__init__(endpoint.concurrency)
        self.name, self.endpoint = name, endpoint
        self.call = Call.read(endpoint.base_url, endpoint.call or {})
        self.connection = Connection(endpoint, MAX_BYTES)

    def describe(self, settings: BotSettings = DEFAULT_SETTINGS) -> dict[str, Any]:
        taken = self.call.placeholders
        return {
            "bot": f"api:{self.name}",
            "model": self.name,
            "revision": None,
            "prompt": messages("{question}", settings)
            if taken & {"system", "messages"}
            else [{"role": "user", "content": values_for("{question}", settings, ())["question"]}],
            "settings": asdict(settings),
            "base_url": self.endpoint.base_url,
            "takes": sorted(taken),
        }

    def ask(self, question: Prompt, settings: BotSettings, schema: Schema | None = None) -> Reply:
        def send() -> Reply:
            # Made anew for each try, so that a conversation's id is never used twice.
            values = values_for(question, settings, self.call.placeholders)
            request = self.call.request(values | {"key": self.connection.key})
            return self._read(self.connection.send(*request))

        return self.caller.call(send)

    def _read(self, response: Response) -> Reply:
        call, connection, parts = self.call, self.connection, self.connection.parts(response)

        def found(path: str) -> list[Any]:
            try:
                each = [jmespath.search(path, part) for part in parts] if path else []
            except (JMESPathError, TypeError, ValueError):
                raise connection.failed(Failure(200, f"{path} does not fit its reply")) from None
            return [value for value in each if value is not None]

        pieces = found(call.answer)
        if call.answer == "@":  # Text such as 1.50 or null must not be taken for JSON.
            texts = [event.data for event in response.events or ()] or [response.text]
            pieces = [p if isinstance(p, str) else t for p, t in zip(parts, texts, strict=False)]
        # A single reply may well have an answer beside a field named error.
        for part in parts if len(parts) > 1 or not any(pieces) else ():
            connection.check(part)
        if not pieces:
            raise connection.failed(self._no_answer(parts))
        said = "".join(map(self._text, pieces[-1:] if call.events == "whole" else pieces))
        sources = {json.dumps(one): one for some in found(call.sources) for one in members(some)}
        return reply_from(
            connection.redact(said),
            connection.redact(list(sources.values())) if call.sources else None,
            cut_off=any(found(call.cut_off)),
            seconds=response.seconds,
            prompt_tokens=count_of(next(reversed(found(call.prompt_tokens)), None)),
            completion_tokens=count_of(next(reversed(found(call.completion_tokens)), None)),
        )

    def _text(self, piece: Any) -> str:
        if isinstance(piece, list) and all(isinstance(one, str) for one in piece):
            return "\n\n".join(piece)
        if isinstance(piece, dict | list):
            inside = f", with {list_names([*piece])}" if piece and isinstance(piece, dict) else ""
            fault = f"{self.call.answer} leads to JSON{inside}, and not to a text"
            raise self.connection.failed(Failure(200, fault))
        return piece if isinstance(piece, str) else json.dumps(piece)

    def _no_answer(self, parts: list[Any]) -> Failure:
        if all(isinstance(part, str) for part in parts):
            return Failure(502, "the reply is not JSON. For plain text, give @ as the answer.")
        names = {name: None for part in parts if isinstance(part, dict) for name in part}
        has = f", which has {list_names([*names])}" if names else ""
        return Failure(200, f"{self.call.answer} leads to nothing in its reply{has}")


def load(name: str, **endpoint: Any) -> ApiBot:
    """`name` is a file, unless `endpoint` holds what such a file says."""
    if "call" in endpoint:
        return ApiBot(name, Endpoint(**endpoint))
    return ApiBot(name, Endpoint.from_file(name, **endpoint))
