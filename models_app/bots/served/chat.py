"""A model behind /chat/completions as a bot."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from analysis.errors import InputError
from analysis.progress import Progress, silent
from models_app.bots.prompts import messages
from models_app.bots.protocol import DEFAULT_SETTINGS, BotSettings, Prompt, Reply
from models_app.bots.served.connection import Connection, RequestFailed
from models_app.bots.served.endpoint import LIMIT_FIELDS, Endpoint
from models_app.bots.served.failures import Failure
from models_app.bots.served.replies import THOUGHT_TOO_LONG, read_answer

REASONING_LIMIT = 4096
"""The default token limit for a model that turns out to think before it answers."""
_OPTIONAL = ("top_logprobs", "logprobs", "seed", "top_p", "temperature")
# Ollama cuts a prompt to fit, at 2,048 tokens or more, and shows it only in the token count.
_WORDS_THAT_MAY_BE_CUT = 1500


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
        answers: dict[int, Reply] = {}
        for arrived in self.arrivals(questions, settings):
            answers.update(arrived)
            progress(len(answers), len(questions), "Answering")
        return [answers[index] for index in range(len(questions))]

    def arrivals(
        self, questions: Sequence[Prompt], settings: BotSettings
    ) -> Iterator[list[tuple[int, Reply]]]:
        """Answers with their indexes as they come, for a caller that saves as it goes."""
        repeats: Counter[str] = Counter()
        asks = []
        for question in questions:  # The same seed would draw the same sample again.
            seed = (settings.seed + 1_000_003 * repeats[str(question)]) % 2**31
            asks.append((question, replace(settings, seed=seed)))
            repeats[str(question)] += 1
        return self._connection.each(lambda ask: self._ask(*ask), asks)

    def _ask(self, question: Prompt, settings: BotSettings) -> Reply:
        turns = messages(question, settings)
        while True:
            sent = self._parameters(settings)
            try:
                reply = self._connection.post(
                    "/chat/completions", {"model": self.model, "messages": turns, **sent}
                )
                answer = self._read(reply, sum(len(turn["content"].split()) for turn in turns))
            except RequestFailed as error:
                failure = error.failure
                if self._adapt(failure, sent):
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
            "top_logprobs": 5,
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

    def _read(self, reply: Any, words_sent: int) -> Reply:
        try:
            answer = read_answer(reply["choices"])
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
        if _WORDS_THAT_MAY_BE_CUT < usage.get("prompt_tokens", 0) < words_sent:
            return Reply("", problem="The server cut the question short to fit its context.")
        return replace(answer, text=self._connection.redact(answer.text))
