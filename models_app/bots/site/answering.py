"""Asks a bot a share of a study's questions, and stores its answers as they come."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db import transaction

from analysis.errors import InputError
from analysis.progress import Progress
from annotation.actions.items import NewItem, add_items
from jobs.context import JobContext, Stop
from models_app.bots import protocol
from models_app.bots.protocol import BotSettings, Reply
from models_app.bots.site.loading import load
from models_app.bots.site.prompting import Ask, answered_item, open_asks
from models_app.models import Bot

BATCH = 256
"""Questions handed to a bot at once, and the most that one transaction writes."""
SAVE_SECONDS = 1.0
"""A killed worker loses about this much of a served bot's answers, which cost money."""


@dataclass
class Tally:
    """What a chunk has stored, over all of its attempts."""

    answers: int = 0
    empty: int = 0
    cut_off: int = 0
    unanswered: int = 0
    problem: str = ""
    usage: dict[str, int] = field(default_factory=dict)
    record: dict[str, Any] = field(default_factory=dict)


@dataclass
class Answering:
    ctx: JobContext
    bot: Bot
    run_id: int

    def __post_init__(self) -> None:
        self._model = load(self.bot)
        # A new attempt asks again what went unanswered.
        self._tally = Tally(**(self.ctx.checkpoint or {}) | {"unanswered": 0, "problem": ""})
        self._earlier_usage = Counter(self._tally.usage)
        self._ready: list[NewItem] = []
        self._saved_at = time.monotonic()

    def run(self, ids: Sequence[int], samples: int) -> dict[str, Any]:
        total = len(ids) * samples
        size = max(BATCH, 16 * self.bot.endpoint.concurrency) if self.bot.endpoint else BATCH
        try:
            for sample in range(1, samples + 1):
                for start in range(0, len(ids), size):
                    batch = ids[start : start + size]
                    asks = open_asks(self.bot, batch, sample)
                    done = (sample - 1) * len(ids) + start + len(batch) - len(asks)
                    self._answer(asks, self._progress(done, len(asks), total))
        except (InputError, Stop, KeyboardInterrupt):
            self._save()
            raise
        self._save()
        return asdict(self._tally)

    def _progress(self, before: int, size: int, total: int) -> Progress:
        return lambda done, of, _: self.ctx.progress(
            before + size * done // max(of, 1), total, "Answering"
        )

    def _answer(self, asks: list[Ask], progress: Progress) -> None:
        if not asks:
            return
        prompts = [prompt for ask in asks for prompt in ask.prompts]
        owners = [at for at, ask in enumerate(asks) for _ in ask.prompts]
        got: list[dict[int, Reply]] = [{} for _ in asks]
        settings, done = self.bot.settings(asks[0].sample), 0
        for arrived in _arrivals(self._model, prompts, settings, progress):
            for index, answer in arrived:
                ask, answers = asks[owners[index]], got[owners[index]]
                answers[index] = answer
                if len(answers) == len(ask.prompts):
                    self._take(ask, [answers[at] for at in sorted(answers)])
            if len(self._ready) >= BATCH or time.monotonic() - self._saved_at > SAVE_SECONDS:
                self._save()
            done += len(arrived)
            progress(done, len(prompts), "")

    def _take(self, ask: Ask, answers: list[Reply]) -> None:
        if problem := next((answer.problem for answer in answers if answer.problem), ""):
            self._tally.unanswered += 1
            self._tally.problem = self._tally.problem or f"Item {ask.source.key}: {problem}"
        else:
            self._ready.append(answered_item(ask, answers, self.bot, self.run_id))

    def _save(self) -> None:
        tally, ready, self._ready = self._tally, self._ready, []
        flags = [item.generation or {} for item in ready]
        tally.answers += len(ready)
        tally.empty += sum(each["empty"] for each in flags)
        tally.cut_off += sum(each["cut_off"] for each in flags)
        tally.record = self._model.describe(self.bot.settings())
        tally.usage = dict(self._earlier_usage + Counter(tally.record.pop("usage", {})))
        if ready:
            with transaction.atomic():
                self.ctx.save(asdict(tally))
                add_items(self.bot.study, ready)
        self._saved_at = time.monotonic()


def _arrivals(
    model: protocol.Bot, prompts: list[str], settings: BotSettings, progress: Progress
) -> Iterator[list[tuple[int, Reply]]]:
    if as_they_come := getattr(model, "arrivals", None):
        yield from as_they_come(prompts, settings)
    else:
        yield list(enumerate(model.answer(prompts, settings, progress)))
