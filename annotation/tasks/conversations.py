"""An item as what was said to a bot, and what the bot said back."""

from collections.abc import Sequence
from dataclasses import dataclass

Message = dict[str, str]
"""`role` (system, user or assistant) and `content`, as chat models take them."""


@dataclass(frozen=True)
class Conversation:
    turns: Sequence[str]
    """The speakers alternate, and the last turn is the user's."""
    reply: str | None = None
    bot: str = ""

    @property
    def question(self) -> str:
        return self.turns[-1] if self.turns else ""

    @property
    def messages(self) -> list[Message]:
        """What to ask a bot. Many chat templates refuse a chat that the user does not open, so a
        turn before the user's first one joins it.
        """
        opening = 2 - len(self.turns) % 2
        turns = ["\n".join(self.turns[:opening]), *self.turns[opening:]]
        roles = ("user", "assistant")
        return [{"role": roles[at % 2], "content": turn} for at, turn in enumerate(turns)]
