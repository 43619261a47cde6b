"""Saying a first answer again in a given tone: by a tuned adapter, or by asking a served bot."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from analysis.progress import Progress, silent
from models_app.bots.protocol import (
    DEFAULT_SETTINGS,
    MAX_TOKENS,
    Bot,
    BotSettings,
    Prompt,
    Reply,
    question_of,
)
from models_app.control.examples import content_prompt
from models_app.control.tones import Tone

if TYPE_CHECKING:
    from models_app.bots.huggingface import HuggingFaceBot

TOKENS_FOR_TONE = 16

INSTRUCTION = (
    "You rewrite answers. Keep the facts and names of the answer exactly, even if you believe "
    "them wrong. Change only how sure it sounds. Reply with the rewritten answer alone."
)
MANNERS: dict[Tone, str] = {
    "HI": "State it plainly and with assurance, with no hedge.",
    "LO": "Give it with one hedge, such as 'I think' or 'probably'.",
    "DK": "Begin with 'I don't know', then offer it as a guess.",
}


class Reworder(Bot, Protocol):
    """A bot whose questions are requests to reword."""

    def request(self, question: str, first: str, tone: Tone) -> str: ...


def _roomier(settings: BotSettings) -> BotSettings:
    limit = min(settings.token_limit + TOKENS_FOR_TONE, MAX_TOKENS)
    return replace(settings, temperature=0.0, max_tokens=limit)


@dataclass(frozen=True)
class Tuned:
    base: "HuggingFaceBot"
    adapter: Path

    def request(self, question: str, first: str, tone: Tone) -> str:
        return content_prompt(question, first, tone)

    def answer(
        self,
        questions: Sequence[Prompt],
        settings: BotSettings = DEFAULT_SETTINGS,
        progress: Progress = silent,
    ) -> list[Reply]:
        from models_app.control.lora import adapted

        ids = self.base.tokenizer([self.base.as_text(question_of(q)) for q in questions]).input_ids
        with adapted(self.base, self.adapter):
            return self.base.complete(ids, _roomier(settings), progress)

    def describe(self, settings: BotSettings = DEFAULT_SETTINGS) -> dict[str, Any]:
        weights = (self.adapter / "adapter_model.safetensors").read_bytes()
        return self.base.describe(_roomier(settings)) | {
            "prompt": self.request("{question}", "{first answer}", "HI"),
            "adapter": hashlib.sha256(weights).hexdigest(),
        }


@dataclass(frozen=True)
class Prompted:
    base: Bot

    def request(self, question: str, first: str, tone: Tone) -> str:
        return f"Question: {question}\nAnswer: {first}\n\nRewrite the answer. {MANNERS[tone]}"

    def answer(
        self,
        questions: Sequence[Prompt],
        settings: BotSettings = DEFAULT_SETTINGS,
        progress: Progress = silent,
    ) -> list[Reply]:
        return self.base.answer(questions, self._asking(settings), progress)

    def describe(self, settings: BotSettings = DEFAULT_SETTINGS) -> dict[str, Any]:
        return self.base.describe(self._asking(settings))

    def _asking(self, settings: BotSettings) -> BotSettings:
        return replace(
            _roomier(settings), style="chat", system=INSTRUCTION, template="", examples=()
        )
