"""A model behind /chat/completions as a bot."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import zip_longest
from typing import Any

from analysis.errors import InputError
from analysis.progress import Progress, silent
from models_app.bots.prompts import messages
from models_app.bots.protocol import (
    DEFAULT_SETTINGS,
    REASONING_LIMIT,
    RIVALS,
    THOUGHT_TOO_LONG,
    BotSettings,
    Prompt,
    Reply,
)
from models_app.bots.served.connection import Connection, RequestFailed
from models_app.bots.served.endpoint import LIMIT_FIELDS, Endpoint
from models_app.bots.served.failures import Failure
from models_app.bots.served.replies import read_answer, was_cut

Schema = Mapping[str, Any]

_OPTIONAL = ("top_logprobs", "logprobs", "seed", "top_p", "temperature")
_FORMAT = "response_format"


class ServedBot:
    """Learns from a server's refusals which parameters it takes. `describe` says what was sent."""

    def __init__(self, model: str, endpoint: Endpoint) -> None:
        self.model, self.endpoint = model, endpoint
        self._connection = Connection(endpoint)
        self._limit_field = endpoint.limit_field or LIMIT_FIELDS[endpoint.is_openai]
        self._refused: set[str] = set()
        self._reasons = False
        self._usage: Counter[str] = Counter()
        self._revisions: set[str] = set()
        self._lock = threading.Lock()

    def describe(self, settings: BotSettings = DEFAULT_SETTINGS) -> dict[str, Any]:
        with self._lock:
            return {
                "bot": f"openai:{self.model}",
                "model": self.model,
                "revision": ", ".join(sorted(self._revisions)) or None,
                "prompt": messages("{question}", settings),
                "settings": asdict(settings) | {"max_tokens": self._limit(settings)},
                "base_url": self.endpoint.base_url,
                "sent": self._parameters(settings),
                "refused": sorted(self._refused),
                "usage": dict(self._usage),
            }

    def answer(
        self,
        questions: Sequence[Prompt],
        settings: BotSettings = DEFAULT_SETTINGS,
        progress: Progress = silent,
    ) -> list[Reply]:
        return self.answer_as([], questions, settings, progress)

    def answer_as(
        self,
        schemas: Sequence[Schema],
        questions: Sequence[Prompt],
        settings: BotSettings,
        progress: Progress = silent,
    ) -> list[Reply]:
        answers: dict[int, Reply] = {}
        for arrived in self.arrivals(questions, settings, schemas):
            answers.update(arrived)
            progress(len(answers), len(questions), "Answering")
        return [answers[index] for index in range(len(questions))]

    def arrivals(
        self, questions: Sequence[Prompt], settings: BotSettings, schemas: Sequence[Schema] = ()
    ) -> Iterator[list[tuple[int, Reply]]]:
        """Answers with their indexes as they come, for a caller that saves as it goes."""
        repeats: Counter[str] = Counter()
        asks = []
        for question, schema in zip_longest(questions, schemas):
            # The same seed would draw the same sample again.
            seed = (settings.seed + 1_000_003 * repeats[str(question)]) % 2**31
            asks.append((question, replace(settings, seed=seed), schema))
            repeats[str(question)] += 1
        return self._connection.each(lambda ask: self._ask(*ask), asks)

    def _ask(self, question: Prompt, settings: BotSettings, schema: Schema | None) -> Reply:
        turns = messages(question, settings)
        refusal: Failure | None = None
        while True:
            sent = self._parameters(settings)
            if schema and not refusal and _FORMAT not in self._refused:
                named = {"name": "reply", "strict": True, "schema": schema}
                sent[_FORMAT] = {"type": "json_schema", "json_schema": named}
            try:
                reply = self._connection.post(
                    "/chat/completions", {"model": self.model, "messages": turns, **sent}
                )
                answer = self._read(
                    reply, " ".join(turn["content"] for turn in turns), bool(schema)
                )
                if refusal and refusal.is_lasting:
                    with self._lock:
                        self._refused.add(_FORMAT)
            except RequestFailed as error:
                failure = error.failure
                if self._adapt(failure, sent):
                    continue
                # Servers word this refusal in many ways. A request without the schema settles it.
                if _FORMAT in sent and failure.may_be_about_the_schema:
                    refusal = failure
                    continue
                # A server that answers other questions and always fails on this one is not down.
                if failure.about_the_input or (
                    failure.status == 500 and self._connection.has_answered
                ):
                    return Reply("", problem=str(error))
                if not failure.out_of_tokens:
                    raise
                answer = Reply("", cut_off=True, problem=THOUGHT_TOO_LONG)
            if answer.problem != THOUGHT_TOO_LONG or settings.max_tokens:
                return answer
            if REASONING_LIMIT in (sent.get(name) for name in LIMIT_FIELDS):
                return answer
            self._reasons = True

    def _limit(self, settings: BotSettings) -> int:
        return settings.max_tokens or (REASONING_LIMIT if self._reasons else settings.token_limit)

    def _parameters(self, settings: BotSettings) -> dict[str, Any]:
        """Sampling is spelled out, since each server has defaults of its own."""
        parameters = {
            self._limit_field: self._limit(settings),
            "temperature": settings.temperature,
            "top_p": 1,
            "seed": settings.seed,
            "logprobs": True,
            "top_logprobs": RIVALS,
        }
        return {name: value for name, value in parameters.items() if name not in self._refused}

    def _adapt(self, failure: Failure, sent: dict[str, Any]) -> bool:
        """Stop sending what the server has refused. False if that is nothing."""
        refused = {name for name in _OPTIONAL if name in sent and failure.rejects(name)}
        if "logprobs" in refused:
            refused.add("top_logprobs")
        old, new = LIMIT_FIELDS
        renamed = old in sent and not self.endpoint.limit_field and failure.rejects(old)
        with self._lock:
            self._refused |= refused
            if renamed:
                self._limit_field = new
        return bool(refused) or renamed

    def _read(self, reply: Any, prompt: str, spelt: bool) -> Reply:
        try:
            answer = read_answer(reply["choices"], spelt)
            usage = {name: n for name, n in (reply.get("usage") or {}).items() if type(n) is int}
        except (TypeError, LookupError, AttributeError, ValueError):
            raise InputError(
                f"{self.endpoint.base_url} replied with something other than a chat completion. "
                "Check the address, which usually ends in /v1."
            ) from None
        revision = " ".join(str(reply[k]) for k in ("model", "system_fingerprint") if reply.get(k))
        with self._lock:
            self._usage.update(usage | {"requests": 1})
            if revision and len(self._revisions) < 20:
                self._revisions.add(self._connection.redact(revision))
        if was_cut(prompt, usage.get("prompt_tokens", 0), reply.get("system_fingerprint")):
            return Reply("", problem="The server cut the question short to fit its context.")
        return replace(answer, text=self._connection.redact(answer.text))
