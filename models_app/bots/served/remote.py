"""What servers, endpoints and functions share as bots."""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from analysis.progress import Progress, silent
from annotation.files.limits import CELL_CHARACTERS
from models_app.bots.protocol import DEFAULT_SETTINGS, BotSettings, Prompt, Reply
from models_app.bots.served.calling import Caller
from models_app.bots.served.failures import RequestFailed

Schema = Mapping[str, Any]

GREETING = "Hello"
MAX_CHARACTERS = 200_000
"""Of an answer. A longer one is a fault, and nobody could judge it."""


class RemoteBot(ABC):
    def __init__(self, concurrency: int) -> None:
        self.caller = Caller(concurrency)

    @abstractmethod
    def ask(self, question: Prompt, settings: BotSettings, schema: Schema | None = None) -> Reply:
        """One question, through `caller.call`. Raises RequestFailed."""

    @abstractmethod
    def describe(self, settings: BotSettings = DEFAULT_SETTINGS) -> dict[str, Any]: ...

    def answer(
        self,
        questions: Sequence[Prompt],
        settings: BotSettings = DEFAULT_SETTINGS,
        progress: Progress = silent,
    ) -> list[Reply]:
        answers: dict[int, Reply] = {}
        with closing(self.arrivals(questions, settings)) as arrivals:
            for arrived in arrivals:
                answers.update(arrived)
                progress(len(answers), len(questions), "Answering")
        return [answers[index] for index in range(len(questions))]

    def arrivals(
        self, questions: Sequence[Prompt], settings: BotSettings, schemas: Sequence[Schema] = ()
    ) -> Generator[list[tuple[int, Reply]], None, None]:
        """Answers with their indexes as they come, for a caller that saves as it goes.

        Each is held to its JSON schema, if it has one and the provider can do that.
        """
        repeats: Counter[int] = Counter()
        asks = []
        for question, schema in zip_longest(questions, schemas):
            # The same seed would draw the same sample again.
            seed = (settings.seed + 1_000_003 * repeats[mark := hash(str(question))]) % 2**31
            asks.append((question, replace(settings, seed=seed), schema))
            repeats[mark] += 1
        return self.caller.each(
            lambda ask: self._reply(*ask), asks, lambda: self.ask(GREETING, settings)
        )

    def _reply(self, question: Prompt, settings: BotSettings, schema: Schema | None) -> Reply:
        """A failure of this question alone leaves it open. Any other stops them all."""
        try:
            reply = self.ask(question, settings, schema)
        except RequestFailed as error:
            failure = error.failure
            own = error.own_fault or failure.about_the_input
            if own or (failure.is_refusal and self.caller.works(time.monotonic(), patiently=True)):
                return Reply("", problem=str(error))
            raise
        if len(reply.text) > MAX_CHARACTERS:
            return Reply("", problem=f"The answer is over {MAX_CHARACTERS:,} characters long.")
        if len(str(reply.sources)) > CELL_CHARACTERS:
            return Reply("", problem="The answer’s sources are too long to store.")
        return reply
