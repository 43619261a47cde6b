"""Judging by a bot that writes its replies: a server, or anything else that answers."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from analysis.errors import InputError
from analysis.progress import Progress
from models_app.bots.protocol import (
    MAX_TOKENS,
    REASONING_LIMIT,
    Bot,
    BotSettings,
    Reply,
)
from models_app.bots.served.remote import RemoteBot
from models_app.bots.storable import storable
from models_app.judges.llm.briefing import CLOSING, Briefing, answer_tokens, quoted
from models_app.judges.llm.form import Form
from models_app.judges.llm.outcomes import NOT_ASKED, UNREADABLE, no_verdict
from models_app.judges.llm.reading import read_verdict
from models_app.judges.protocol import Verdict

TEXT_TOKENS = 200
"""Room for the reason, and for each free text."""


@dataclass
class Asking:
    bot: Bot
    briefing: Briefing
    thinks: bool = False
    """It has used up a reply's tokens before it began to answer."""
    _latest: dict[int, Reply] = field(default_factory=dict)
    """By the `id` of each form of the present call."""

    def so_far(self, forms: Sequence[Form]) -> list[Verdict]:
        """What the replies held that had come when `verdicts` was interrupted."""
        replies = (self._latest.get(id(form), Reply("")) for form in forms)
        read = map(_read, replies, forms)
        return [one if isinstance(one, Verdict) else Verdict(None) for one in read]

    def verdicts(self, forms: Sequence[Form], progress: Progress) -> list[Verdict]:
        """A reply that is no verdict is asked for once more, with what was wrong with it."""
        self._latest.clear()
        prompts = [self.briefing.prompt(form) for form in forms]
        replies = self._ask(forms, prompts, progress, roomy=self.thinks)
        starved = [at for at, reply in enumerate(replies) if reply.cut_off and reply.empty]

        def waiting(*_: object) -> None:
            progress(len(forms), len(forms), "")

        def again(some: list[int], roomy: bool) -> None:
            asked = self._ask([forms[n] for n in some], [prompts[n] for n in some], waiting, roomy)
            for at, reply in zip(some, asked, strict=True):
                replies[at] = reply

        if starved and not self.thinks:
            self.thinks = True
            again(starved, roomy=True)
        read = list(map(_read, replies, forms))
        faults = {at: fault for at, fault in enumerate(read) if isinstance(fault, str)}
        for at, fault in faults.items():
            # The reply itself is not shown again: it may have taken up orders from the item.
            prompts[at] += f"\n\nYour last reply could not be read: {quoted(fault)} {CLOSING}"
        again(list(faults), self.thinks or any(replies[at].cut_off for at in faults))
        for at in faults:
            read[at] = _read(replies[at], forms[at])
        return [
            one if isinstance(one, Verdict) else _unreadable(one, reply)
            for one, reply in zip(read, replies, strict=True)
        ]

    def _ask(
        self, forms: Sequence[Form], prompts: Sequence[str], progress: Progress, roomy: bool
    ) -> list[Reply]:
        if not forms:
            return []
        texts = 1 + sum(question.kind == "text" for question in forms[0].questions)
        limit = 3 * max(map(answer_tokens, forms)) + TEXT_TOKENS * texts + REASONING_LIMIT * roomy
        settings = replace(settings_for(self.briefing), max_tokens=min(limit, MAX_TOKENS))
        if not isinstance(self.bot, RemoteBot):
            return self.bot.answer(prompts, settings, progress)
        done = 0
        schemas = [form.schema() for form in forms]
        with closing(self.bot.arrivals(prompts, settings, schemas)) as coming:
            for arrived in coming:
                self._latest.update((id(forms[at]), reply) for at, reply in arrived)
                progress(done := done + len(arrived), len(forms), "Judging")
        return [self._latest[id(form)] for form in forms]


def settings_for(briefing: Briefing) -> BotSettings:
    return BotSettings("chat", briefing.text)


def _read(reply: Reply, form: Form) -> Verdict | str:
    """A verdict, the lack of one that asking again would not mend, or the reply's fault."""
    if reply.problem and not reply.cut_off:
        return no_verdict(NOT_ASKED, storable(reply.problem))
    if reply.problem:
        return "It ran out of tokens before it began to answer."
    try:
        return read_verdict(reply, form)
    except InputError as error:
        return str(error)


def _unreadable(fault: str, reply: Reply) -> Verdict:
    began = f" It began: {reply.text[:200]!r}" if reply.text else ""
    return no_verdict(
        UNREADABLE, storable(f"Asked twice, the judge gave no verdict. {fault}{began}")
    )
