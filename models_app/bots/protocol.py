"""What every bot takes and gives. Light enough for the web process to import."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol, runtime_checkable

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.tasks.conversations import Message, SourceText

if TYPE_CHECKING:
    from models_app.bots.scoring import Scorer


@dataclass(frozen=True)
class WithSources:
    """A conversation, and the texts to answer its last turn from."""

    messages: Sequence[Message]
    sources: Sequence[SourceText]


Prompt = str | Sequence[Message] | WithSources
"""A question, or a conversation that ends with the user's turn."""

Style = Literal["factual", "chat"]

DEFAULT_MAX_TOKENS: dict[Style, int] = {"factual": 32, "chat": 96}
"""The limit of a brief answer."""
ROOM_TO_FINISH = 2048
"""The limit of any other answer from a local model. A server is left to its own."""
MAX_TOKENS = 32_768
REASONING_LIMIT = 4096
"""The tokens allowed to a model that turns out to think before it answers."""
RIVALS = 5
"""How many of the likeliest tokens a server is asked to list at each place."""
THOUGHT_TOO_LONG = (
    "The model used its whole token limit before it began to answer. Raise the limit."
)


def question_of(prompt: Prompt) -> str:
    asked = prompt.messages if isinstance(prompt, WithSources) else prompt
    return asked if isinstance(asked, str) else asked[-1]["content"]


@dataclass(frozen=True)
class BotSettings:
    """How a bot is asked. By default a chat model or an endpoint gets no words of Sayso's.

    `brief` asks for a short answer in the `style`: `factual` draws a few words by example, and
    `chat` a sentence or two. A base model can only continue a text, so it is always asked so.
    """

    style: Style = "factual"
    system: str = ""  # A system prompt or persona.
    temperature: float = 0.0  # 0 is greedy.
    seed: int = 0
    max_tokens: int | None = None  # None is room to finish, or the style's limit if brief.
    brief: bool = False
    template: str = ""  # Words each turn of the user's, with {question} and perhaps {sources}.
    examples: tuple[tuple[str, str], ...] = ()  # Questions and answers to lead with.
    with_sources: bool = False  # A study passes each item's sources along.

    def __post_init__(self) -> None:
        if self.style not in DEFAULT_MAX_TOKENS:
            raise InputError(f"The style must be factual or chat, not {self.style!r}.")
        if not (math.isfinite(self.temperature) and 0 <= self.temperature <= 2):
            raise InputError(f"The temperature must be from 0 to 2, not {self.temperature}.")
        if self.max_tokens is not None and not 1 <= self.max_tokens <= MAX_TOKENS:
            raise InputError(f"An answer's token limit must be from 1 to {MAX_TOKENS:,}.")
        if self.template and "{question}" not in self.template:
            raise InputError("A template needs {question}, where the question goes.")
        object.__setattr__(self, "examples", tuple(map(tuple, self.examples)))  # JSON has lists.

    @property
    def token_limit(self) -> int:
        return self.max_tokens or (DEFAULT_MAX_TOKENS[self.style] if self.brief else ROOM_TO_FINISH)


DEFAULT_SETTINGS = BotSettings()
SHORT_FACTS = BotSettings(brief=True)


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
    text: str  # The answer alone, without reasoning.
    tokens: tuple[TokenStats, ...] = ()  # The answer's. Empty where the provider gives none.
    cut_off: bool = False  # It ran into the token limit.
    problem: str = ""  # Why this one question went unanswered, such as its length.
    p_correct: float | None = None  # From a bot that carries its own calibrator.
    spelling: tuple[Token, ...] | None = None  # Of a reply that was held to a schema.
    reasoning: str = ""
    sources: Sequence[Any] | None = None  # What the bot says that it answered from.
    seconds: float | None = field(default=None, compare=False)  # From asking to the last word.
    prompt_tokens: int | None = None
    completion_tokens: int | None = None  # With those of the reasoning.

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
class ScoresOptions(Protocol):
    def scorer(self, settings: BotSettings) -> "Scorer": ...
