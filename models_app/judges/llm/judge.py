"""A bot as one more annotator."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from analysis.progress import Progress, silent
from annotation.tasks.base import Data
from models_app.bots.protocol import Bot, ScoresOptions
from models_app.judges.llm.asking import Asking, settings_for
from models_app.judges.llm.briefing import Briefing
from models_app.judges.llm.outcomes import NOT_ASKED, no_verdict, of_both_orders, with_columns
from models_app.judges.llm.scoring import Scoring
from models_app.judges.protocol import Verdict


class BotJudge:
    """Raises InputError if the bot cannot be asked at all, and never for one item."""

    def __init__(self, bot: Bot, briefing: Briefing) -> None:
        self.bot, self.briefing = _untrained(bot), briefing
        self._method = (
            Scoring(self.bot.scorer(settings_for(briefing)), briefing)
            if isinstance(self.bot, ScoresOptions)
            else Asking(self.bot, briefing)
        )

    def judge(
        self,
        items: Sequence[Data],
        progress: Progress = silent,
        keep: Callable[[list[Verdict]], None] | None = None,
    ) -> list[Verdict]:
        """If a failure or a cancel stops it, `keep` first gets what was already paid for."""
        task, orders = self.briefing.task, self.briefing.orders
        answered = (data for data in items if not task.awaits_answer(data))
        forms = [self.briefing.form(data, order) for data in answered for order in orders]

        def report(done: int, total: int, stage: str) -> None:
            progress(len(items) * done // max(total, 1), len(items), "Judging")

        try:
            return self._by_item(items, self._method.verdicts(forms, report))
        except BaseException:
            if keep and isinstance(self._method, Asking):
                keep(self._by_item(items, self._method.so_far(forms)))
            raise

    def _by_item(self, items: Sequence[Data], of_forms: Sequence[Verdict]) -> list[Verdict]:
        task, orders, given = self.briefing.task, self.briefing.orders, iter(of_forms)
        verdicts = []
        for data in items:
            if task.awaits_answer(data):
                verdict = no_verdict(NOT_ASKED, "There is no answer to judge.")
            else:
                own = list(islice(given, len(orders)))
                verdict = of_both_orders(task, data, own) if len(own) > 1 else own[0]
            verdicts.append(with_columns(task, data, verdict))
        return verdicts

    def describe(self) -> dict[str, Any]:
        return self.bot.describe(settings_for(self.briefing))


def _untrained(bot: Any) -> Bot:
    """The model within a calibrated or controlled bot, which would itself ignore the briefing."""
    inner = getattr(bot, "calibrated", None) or getattr(bot, "base", None)
    return _untrained(inner) if inner else bot
