"""Asks a bot a share of a study's questions, and stores its answers as they come."""

import time
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db import transaction

from analysis.errors import InputError
from analysis.progress import Progress, part_of
from annotation.actions.items import NewItem, add_items
from jobs.context import JobContext, Stop
from models_app.bots import protocol
from models_app.bots.protocol import BotSettings, Prompt, Reply
from models_app.bots.served.remote import RemoteBot
from models_app.bots.site.asks import Ask, open_asks, retire_smaller_sets
from models_app.bots.site.prompting import answers_in_sets
from models_app.models import Bot

BATCH = 256
"""Questions handed to a bot at once, and the most that one transaction writes."""
REMOTE_BATCH = 5000
SAVE_SECONDS = 1.0
"""A killed worker loses about this much of a served bot's answers, which cost money."""


@dataclass
class Tally:
    """What a chunk has stored, over all of its attempts."""

    answers: int = 0
    empty: int = 0
    cut_off: int = 0
    unanswered: int = 0
    """Questions with no answer, and sets that lack some."""
    sets_of_one: int = 0
    set_aside: int = 0
    problem: str = ""
    usage: dict[str, int] = field(default_factory=dict)
    record: dict[str, Any] = field(default_factory=dict)


@dataclass
class Answering:
    ctx: JobContext
    bot: Bot
    run_id: int
    model: protocol.Bot
    problems: dict[str, str] = field(default_factory=dict)
    """Why each question went unanswered in this attempt, by its id."""

    def __post_init__(self) -> None:
        self._in_sets = answers_in_sets(self.bot.study)
        # A new attempt asks again what went unanswered.
        self._tally = Tally(**(self.ctx.checkpoint or {}) | {"unanswered": 0, "problem": ""})
        self._earlier_usage = Counter(self._tally.usage)
        self._ready: list[tuple[Ask, NewItem]] = []
        self._saved_at = time.monotonic()

    def run(self, ids: Sequence[int], samples: int) -> dict[str, Any]:
        # Each batch waits for its slowest reply, while a server's other places stand empty.
        size = REMOTE_BATCH if isinstance(self.model, RemoteBot) else BATCH
        asks: list[Ask] = []
        total = len(ids) * samples
        try:
            for start in range(0, len(ids), size):
                batch = self.bot.study.items.filter(pk__in=ids[start : start + size]).order_by("pk")
                asks = list(open_asks(self.bot, batch, samples))
                for ask in asks:
                    if not ask.open:
                        self._take(ask)
                for sample in range(1, samples + 1):
                    done = start * samples + (sample - 1) * len(batch)
                    report = part_of(self.ctx.progress, done, len(batch), total, "Answering")
                    self._answer(asks, sample, report)
        except (InputError, Stop, KeyboardInterrupt):
            # What was paid for is kept, and the next attempt completes these sets.
            begun = (ask for ask in asks if 0 < len(ask.replies) < len(ask.open))
            self._ready += [(a, item) for a in begun if (item := a.item(self.bot, self.run_id))]
            self._save()
            raise
        self._save()
        return asdict(self._tally)

    def _answer(self, asks: list[Ask], sample: int, progress: Progress) -> None:
        places = [(ask, at) for ask in asks for at in ask.open if ask.slots[at][0] == sample]
        if not places:
            return
        prompts, done = [ask.slots[at][1] for ask, at in places], 0
        arrivals = _arrivals(self.model, prompts, self.bot.settings(sample), progress)
        with closing(arrivals):
            for arrived in arrivals:
                for index, reply in arrived:
                    ask, at = places[index]
                    ask.replies[at] = reply
                    if len(ask.replies) == len(ask.open):
                        self._take(ask)
                if len(self._ready) >= BATCH or time.monotonic() - self._saved_at > SAVE_SECONDS:
                    self._save()
                done += len(arrived)
                progress(done, len(prompts), "")

    def _take(self, ask: Ask) -> None:
        tally = self._tally
        if problems := [reply.problem for reply in ask.replies.values() if reply.problem]:
            self.problems[ask.source.key] = problems[0]
        tally.unanswered += bool(ask.problem)
        tally.problem = tally.problem or ask.problem
        if item := ask.item(self.bot, self.run_id):
            self._ready.append((ask, item))
            tally.answers += 1
            tally.empty += (item.generation or {})["empty"]
            tally.cut_off += (item.generation or {})["cut_off"]
            tally.sets_of_one += self._in_sets and len(ask.slots) == 1

    def _save(self) -> None:
        tally, ready, self._ready = self._tally, self._ready, []
        tally.record = self.model.describe(self.bot.settings())
        tally.usage = dict(self._earlier_usage + Counter(tally.record.pop("usage", {})))
        if ready:
            with transaction.atomic():
                if self._in_sets:
                    tally.set_aside += retire_smaller_sets(self.bot.study, ready)
                self.ctx.save(asdict(tally))
                add_items(self.bot.study, (item for _, item in ready))
        self._saved_at = time.monotonic()


def _arrivals(
    model: protocol.Bot, prompts: list[Prompt], settings: BotSettings, progress: Progress
) -> Generator[list[tuple[int, Reply]], None, None]:
    if as_they_come := getattr(model, "arrivals", None):
        yield from as_they_come(prompts, settings)
    else:
        yield list(enumerate(model.answer(prompts, settings, progress)))
