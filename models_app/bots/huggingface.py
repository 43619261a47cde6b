"""A Hugging Face model as a bot: causal, chat or encoder-decoder."""

import random
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from jinja2 import TemplateError

from analysis.progress import Progress, silent
from models_app.bots import packed, padded, prompts
from models_app.bots.decoding import Decoding, Row
from models_app.bots.protocol import DEFAULT_SETTINGS, BotSettings, Prompt, Reply
from models_app.bots.weights import load_model, revision, split_revision
from models_app.device import halving, hardware

if TYPE_CHECKING:
    from models_app.bots.scoring import Scorer

MAX_PROMPT_TOKENS = 4096
# Rows of usual length fill a batch; longer ones get fewer places, so that memory stays level.
USUAL_LENGTH = 96


@dataclass(frozen=True)
class States:
    """Hidden states as [token, depth, width], at `decoding.DEPTHS`."""

    question: torch.Tensor
    answer: torch.Tensor


Observer = Callable[[int, States], None]


def common_start(sequences: Sequence[list[int]]) -> list[int]:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False))
    return [column[0] for column in columns]


def _broken(token: re.Match[str]) -> str:
    return f"{token[0][0]}\u200b{token[0][1:]}"


class HuggingFaceBot:
    def __init__(self, name: str, model: Any, tokenizer: Any, revision: str | None = None) -> None:
        self.name, self.model, self.tokenizer = name, model, tokenizer
        self.revision = revision
        # Decoding swaps the model's attention, and control its adapter.
        self.lock = threading.RLock()
        self._opening: tuple[list[int], dict[int, packed.KeysValues]] = ([], {})

    def describe(self, settings: BotSettings = DEFAULT_SETTINGS) -> dict[str, Any]:
        settings = self._fitted(settings)
        return {
            "bot": f"hf:{self.name}",
            "model": self.name,
            "revision": self.revision,
            "prompt": self.prompt("{question}", settings),
            "settings": asdict(settings) | {"max_tokens": settings.token_limit},
            **hardware().describe(),
        }

    def answer(
        self,
        questions: Sequence[Prompt],
        settings: BotSettings = DEFAULT_SETTINGS,
        progress: Progress = silent,
        observe: Observer | None = None,
    ) -> list[Reply]:
        """`observe` is handed each question's index and hidden states, from the same pass."""
        if not questions:
            return []
        settings = self._fitted(settings)
        ids, shared = self.tokenize(questions, settings)
        # Given plain text, a model would go on to write the next question itself.
        return self.complete(ids, settings, progress, observe, shared, not self._chats(settings))

    def scorer(self, settings: BotSettings) -> "Scorer":
        from models_app.bots.scoring import Scorer

        return Scorer(self, settings)

    def tokenize(
        self, questions: Sequence[Prompt], settings: BotSettings
    ) -> tuple[list[list[int]], int]:
        """Each question's whole prompt, and how many tokens any prompt begins with."""
        texts = [self.prompt(question, settings) for question in ("a", "Z", *questions)]
        plain = not self._chats(settings)
        ids = self.tokenizer(texts, add_special_tokens=plain, verbose=False).input_ids
        return ids[2:], len(common_start(ids[:2]))

    def prompt(self, question: Prompt, settings: BotSettings) -> str:
        settings = replace(settings, system=self._special.sub(_broken, settings.system))
        if self.model.config.is_encoder_decoder:
            return prompts.request(question, settings, self.as_text)
        if not self._chats(settings):
            return prompts.transcript(question, settings, self.as_text)
        turns = prompts.messages(question, settings, self.as_text)
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        try:
            return str(self.tokenizer.apply_chat_template(turns, **options))
        except TemplateError:  # Some templates refuse the system role.
            opening, first, *rest = turns
            first["content"] = f"{opening['content']}\n\n{first['content']}"
            return str(self.tokenizer.apply_chat_template([first, *rest], **options))

    def as_text(self, text: str) -> str:
        """Break up any special token that the text spells, which would end or forge a turn."""
        return self._special.sub(_broken, text.strip())

    def complete(
        self,
        ids: Sequence[list[int]],
        settings: BotSettings,
        progress: Progress = silent,
        observe: Observer | None = None,
        shared: int = 0,
        one_line: bool = True,
    ) -> list[Reply]:
        """Continue tokenized prompts, whose first `shared` tokens are expected to be the same."""
        written = 0 if self.model.config.is_encoder_decoder else settings.token_limit
        room = min(MAX_PROMPT_TOKENS, self.context - written if self.context else MAX_PROMPT_TOKENS)
        answers = {
            index: Reply(
                "",
                problem=f"With its prompt the question has {len(prompt):,} tokens, and beside "
                f"its answer there is room for {max(room, 0):,}.",
            )
            for index, prompt in enumerate(ids)
            if len(prompt) > room
        }
        breaks = self.line_breaks if one_line else frozenset()
        decoding = Decoding(
            settings.token_limit, settings.temperature, self.end_tokens, breaks, bool(observe)
        )
        repeats: Counter[str] = Counter()
        seeds = []
        for prompt in map(str, ids):
            repeats[prompt] += 1
            seeds.append(f"{settings.seed} {repeats[prompt]} {prompt}")

        def attempt(size: int) -> None:
            left = sorted(set(range(len(ids))) - set(answers), key=lambda i: (-len(ids[i]), i))
            rows = [Row(index, ids[index], random.Random(seeds[index])) for index in left]
            for row in self._decode(rows, decoding, shared, size):
                if observe:
                    answered = torch.cat(row.states[1:]) if row.states[1:] else row.states[0][-1:]
                    own = len(ids[row.index]) - shared
                    observe(row.index, States(row.states[0][-max(own, 1) :], answered))
                    row.states.clear()
                answers[row.index] = self._finish(row, one_line)
                progress(len(answers), len(ids), "Answering")

        with self.lock, torch.inference_mode():
            halving(attempt, hardware().batch_size)
        return [answers[index] for index in range(len(ids))]

    def _decode(self, rows: list[Row], decoding: Decoding, shared: int, size: int) -> Iterator[Row]:
        """Rows come longest first: only short ones may fit a model's sliding window."""
        while rows:
            longest = len(rows[0].prompt) + decoding.max_tokens
            if packed.supports(self.model, longest):
                yield from self._decode_packed(rows, decoding, shared, size)
                return
            run = rows[: max(1, size * USUAL_LENGTH // max(longest, USUAL_LENGTH))]
            yield from padded.decode(self.model, run, decoding)
            rows = rows[len(run) :]

    def _decode_packed(
        self, rows: list[Row], decoding: Decoding, shared: int, size: int
    ) -> Iterator[Row]:
        opening = common_start([row.prompt[:-1][:shared] for row in rows])
        if opening and opening != self._opening[0]:
            self._opening = (opening, packed.read_opening(self.model, opening))
        for row in rows:
            row.prompt = row.prompt[len(opening) :]
        tokens = max(1, hardware().batch_tokens * size // hardware().batch_size)
        memory = self._opening[1] if opening else {}
        return packed.decode(self.model, rows, decoding, memory, size * USUAL_LENGTH, tokens)

    def _finish(self, row: Row, one_line: bool) -> Reply:
        spoken = [token for token in row.tokens if token not in self.end_tokens]
        text = self.tokenizer.decode(spoken, skip_special_tokens=True).strip()
        if one_line:
            text = text.partition("\n")[0].strip()
        return Reply(text, tuple(row.stats), row.cut_off)

    @property
    def context(self) -> int | None:
        return getattr(self.model.config.get_text_config(), "max_position_embeddings", None)

    @cached_property
    def end_tokens(self) -> frozenset[int]:
        ends = self.model.generation_config.eos_token_id
        ends = [*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id]
        return frozenset(token for token in ends if token is not None)

    @cached_property
    def line_breaks(self) -> frozenset[int]:
        # The ways that byte-level and SentencePiece vocabularies spell a line feed.
        spelt = re.compile("\n|Ċ|<0x0A>")
        return frozenset(
            n for token, n in self.tokenizer.get_vocab().items() if spelt.search(token)
        )

    @cached_property
    def _special(self) -> re.Pattern[str]:
        added = self.tokenizer.added_tokens_decoder.values()
        spellings = [re.escape(token.content) for token in added if token.special]
        return re.compile("|".join(spellings) or "(?!)")

    def _chats(self, settings: BotSettings) -> bool:
        """Small chat models recall far more facts in plain text than inside their template."""
        templated = self.tokenizer.chat_template and not self.model.config.is_encoder_decoder
        return bool(templated) and not (settings.brief and settings.style == "factual")

    def _fitted(self, settings: BotSettings) -> BotSettings:
        """A base model is always asked for a brief answer, and a small context is shared."""
        if not self._chats(settings):
            return replace(settings, brief=True)
        if settings.max_tokens or settings.brief or not self.context:
            return settings
        return replace(settings, max_tokens=min(settings.token_limit, self.context // 2))


_loaded: dict[str, HuggingFaceBot] = {}


def load(name: str) -> HuggingFaceBot:
    """The latest model stays loaded for the next job, and is let go before another is read."""
    if Path(name).expanduser().is_dir():
        name = str(Path(name).expanduser().resolve())
    source, _ = split_revision(name)
    if source not in _loaded or _loaded[source].revision != revision(name):
        _loaded.clear()
        _loaded[source] = HuggingFaceBot(source, *load_model(name), revision(name))
    return _loaded[source]
