"""A study's own probes, from a bot's drafts through review, and putting probes to bots."""

import hashlib
from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from annotation.actions.log import log
from annotation.models import Study
from jobs.actions import start
from jobs.models import Job
from models_app.bots.site.actions import add_bot, check_endpoint
from models_app.bots.site.prompting import sources
from models_app.distinct.probes import SHORT_ANSWERS, builtin_probes
from models_app.distinct.site.actions import new_distinct_study
from models_app.distinct.site.probes import work
from models_app.models import Bot, Probe

MAX_QUESTIONS, MAX_WORDINGS, MAX_CHARACTERS = 200, 30, 500


def start_paraphrasing(bot: Bot, questions: Iterable[str], user: User | None = None) -> Job:
    """Queues drafts for those of the questions that are not probes of the bot's study yet."""
    _check_bot(bot, user)
    wanted = _lines(questions, MAX_QUESTIONS)
    known = set(bot.study.probes.filter(question__in=wanted).values_list("question", flat=True))
    if not (new := [question for question in wanted if question not in known]):
        raise InputError("Give at least one question that is not a probe already.")
    params, title = {"bot": bot.pk, "questions": new}, f"Paraphrases by {bot}"[:200]
    return start(
        work.draft_paraphrases, params, title=title, scope=bot.study.scope, user=user, once=True
    )


def approve_probe(
    study: Study, question: str, paraphrases: Iterable[str], user: User | None = None
) -> Probe:
    """Stores a probe as a person has written or reviewed it."""
    wordings = _lines(paraphrases, MAX_WORDINGS)
    if not (heading := _lines([question], 1)) or len(wordings) < 2:
        raise InputError("A probe needs a question in at least two different wordings.")
    probe, _ = Probe.objects.update_or_create(
        study=study, question=heading[0], defaults={"paraphrases": wordings, "reviewed": True}
    )
    log(study, user, f"approved the probe “{probe.question[:100]}”")
    return probe


def remove_probe(probe: Probe, user: User | None = None) -> None:
    log(probe.study, user, f"removed the probe “{probe.question[:100]}”")
    probe.delete()


@transaction.atomic
def ask_bots(
    study: Study,
    bots: Sequence[Bot],
    user: User | None = None,
    *,
    builtin: bool = True,
    slug: str = "",
) -> tuple[Study, list[Job]]:
    """Puts the approved probes to the bots, in a new `distinct` study if a slug is given.

    That study opens when the first bot has answered.
    """
    if not bots:
        raise InputError("Choose at least one bot.")
    if not slug and study.task != "distinct":
        raise InputError("Give the new study’s address: these answers need a study of their own.")
    for bot in bots:
        if bot.study_id != study.pk:
            raise InputError("Choose among this study’s bots.")
        _check_bot(bot, user)
    probes = [(p.question, p.paraphrases) for p in study.probes.filter(reviewed=True)]
    probes += [(p.question, list(p.paraphrases)) for p in builtin_probes() if builtin]
    target = new_distinct_study(study, slug, user) if slug else study
    add_items(target, (_item(question, wordings) for question, wordings in probes))
    if next(sources(target), None) is None:
        raise InputError("There is nothing to ask. Approve a probe, or take the built-in ones.")
    if slug:
        bots = [twin(bot, target, bot.name, bot.system or SHORT_ANSWERS) for bot in bots]
    return target, [start_probing(bot, user, open_study=True) for bot in bots]


def start_probing(bot: Bot, user: User | None, *, open_study: bool) -> Job:
    _check_bot(bot, user)
    params = {"study": bot.study_id, "bot": bot.pk, "samples": 1, "limit": None, "open": open_study}
    title = f"Probing {bot}"[:200]
    return start(work.probe, params, title=title, scope=bot.study.scope, user=user, once=True)


def twin(bot: Bot, study: Study, name: str, system: str) -> Bot:
    """The same model under another prompt. Whoever added `bot` was allowed to name it."""
    same_style = bot.study_id == study.pk or bot.style == "chat"
    return add_bot(
        study,
        bot.model,
        name=name,
        endpoint=bot.endpoint,
        style=bot.style if same_style else "chat",
        system=system,
        temperature=bot.temperature,
        max_tokens=bot.max_tokens if same_style else None,
        seed=bot.seed,
    )


def _item(question: str, wordings: list[str]) -> NewItem:
    # An edited probe is a new item, since an item never changes.
    digest = hashlib.blake2b("\n".join(wordings).encode(), digest_size=6).hexdigest()
    return NewItem(f"probe-{digest}", {"questions": wordings}, {"probe": question})


def _check_bot(bot: Bot, user: User | None) -> None:
    if bot.trained_by_id:
        raise InputError(f"{bot} was trained to answer quiz questions. Choose another bot.")
    check_endpoint(bot.endpoint, user)


def _lines(texts: Iterable[str], most: int) -> list[str]:
    lines = list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in texts))))
    if len(lines) > most:
        raise InputError(f"That is {len(lines):,} lines, and the limit is {most}.")
    if long := next((line for line in lines if len(line) > MAX_CHARACTERS), None):
        raise InputError(f"“{long[:40]}…” is over the limit of {MAX_CHARACTERS} characters.")
    return lines
