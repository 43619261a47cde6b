"""What every bot takes and gives. Light enough for the web process to import."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol, runtime_checkable

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.tasks.conversations import Message

if TYPE_CHECKING:
    from models_app.bots.scoring import Scorer

Prompt = str | Sequence[Message]
"""A question, or a conversation that ends with the user's turn."""

Style = Literal["factual", "chat"]

DEFAULT_MAX_TOKENS: dict[Style, int] = {"factual": 32, "chat": 96}
MAX_TOKENS = 32_768
REASONING_LIMIT = 4096
"""The tokens allowed to a model that turns out to think before it answers."""
RIVALS = 5
"""How many of the likeliest tokens a server is asked to list at each place."""


def question_of(prompt: Prompt) -> str:
    return prompt if isinstance(prompt, str) else prompt[-1]["content"]


@dataclass(frozen=True)
class BotSettings:
    """How a bot is asked. `factual` draws a short answer by example; `chat` lets it talk."""

    style: Style = "factual"
    system: str = ""  # A system prompt or persona.
    temperature: float = 0.0  # 0 is greedy.
    seed: int = 0
    max_tokens: int | None = None  # None takes the style's default.

    def __post_init__(self) -> None:
        if self.style not in DEFAULT_MAX_TOKENS:
            raise InputError(f"The style must be factual or chat, not {self.style!r}.")
        if not (math.isfinite(self.temperature) and 0 <= self.temperature <= 2):
            raise InputError(f"The temperature must be from 0 to 2, not {self.temperature}.")
        if self.max_tokens is not None and not 1 <= self.max_tokens <= MAX_TOKENS:
            raise InputError(f"An answer's token limit must be from 1 to {MAX_TOKENS:,}.")

    @property
    def token_limit(self) -> int:
        return self.max_tokens or DEFAULT_MAX_TOKENS[self.style]


DEFAULT_SETTINGS = BotSettings()


@dataclass(frozen=True)
class TokenStats:
    """How sure the bot was of one token, before any temperature."""

    log_probability: float
    entropy: float | None = None  # Of the distribution that it was drawn from, in nats.
    margin: float | None = None  # The likeliest token's probability less the runner-up's.


@dataclass(frozen=True)
class Token:
    """One token as written, and the likeliest in its place with their probabilities."""

    text: bytes
    probability: float
    rivals: Mapping[bytes, float]


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: tuple[TokenStats, ...] = ()  # Empty where the provider gives no log-probabilities.
    cut_off: bool = False  # It ran into the token limit.
    problem: str = ""  # Why this one question went unanswered, such as its length.
    p_correct: float | None = None  # From a bot that carries its own calibrator.
    spelling: tuple[Token, ...] | None = None  # From `answer_as`. It may include reasoning.

    @property
    def empty(self) -> bool:
        return not self.text.strip()

    @property
    def log_probability(self) -> float | None:
        return sum(token.log_probability for token in self.tokens) if self.tokens else None


class Bot(Protocol):
    def answer(
        self,
        questions: Sequence[Prompt],
        settings: BotSettings = DEFAULT_SETTINGS,
        progress: Progress = silent,
    ) -> list[Reply]:
        """One answer for each question, in order. Hand over hundreds at once: bots batch them.

        For several samples of a question, call again with another seed.
        """

    def describe(self, settings: BotSettings = DEFAULT_SETTINGS) -> dict[str, Any]:
        """JSON for the record: `bot`, `model`, `revision`, `prompt` and `settings` at least."""


@runtime_checkable
class KeepsToSchemas(Protocol):
    def answer_as(
        self,
        schemas: Sequence[Mapping[str, Any]],
        questions: Sequence[Prompt],
        settings: BotSettings,
        progress: Progress = silent,
    ) -> list[Reply]:
        """As `answer`, with each reply held to its JSON schema if the provider can do that."""


@runtime_checkable
class ScoresOptions(Protocol):
    def scorer(self, settings: BotSettings) -> "Scorer": ...
