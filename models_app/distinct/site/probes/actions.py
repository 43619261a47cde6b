"""A study's own probes, from a bot's drafts through review, and putting probes to bots."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from analysis.errors import InputError
from annotation.access import has_role
from annotation.actions.items import NewItem, add_items
from annotation.actions.log import log
from annotation.models import Role, Study
from jobs.models import Job
from models_app.bots.prompts import SHORT_ANSWERS
from models_app.bots.site.actions import add_bot, check_endpoint, start_for
from models_app.bots.site.prompting import answers_in_sets, has_questions
from models_app.distinct.probes import builtin_probes
from models_app.distinct.site.actions import new_distinct_study
from models_app.distinct.site.probes import work
from models_app.models import Bot, Probe
from models_app.models.bots import SETTINGS

MAX_QUESTIONS, MAX_WORDINGS, MAX_CHARACTERS = 200, 30, 500


def start_paraphrasing(bot: Bot, questions: Iterable[str], user: User | None = None) -> Job:
    """Queues drafts for those of the questions that are not probes of the bot's study yet."""
    _check_bot(bot, user)
    wanted = _lines(questions, MAX_QUESTIONS)
    known = set(bot.study.probes.filter(question__in=wanted).values_list("question", flat=True))
    if not (new := [question for question in wanted if question not in known]):
        raise InputError("Give at least one question that is not a probe already.")
    return start_for(bot, work.draft_paraphrases, f"Paraphrases by {bot}", user, questions=new)


def approve_probe(
    study: Study,
    question: str,
    paraphrases: Iterable[str],
    user: User | None = None,
    *,
    new: bool = False,
) -> Probe:
    """Stores a probe as a person has written or reviewed it. A `new` one replaces no other."""
    wordings = _lines(paraphrases, MAX_WORDINGS)
    if not (heading := _lines([question], 1)) or len(wordings) < 2:
        raise InputError("A probe needs a question in at least two different wordings.")
    if new and study.probes.filter(question=heading[0]).exists():
        raise InputError(f"“{heading[0]}” is a probe already. Add these wordings to it above.")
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
    """Puts the approved probes to the bots, in a `distinct` study of their own if a slug is given.

    That study opens when the first bot has answered.
    """
    if not bots:
        raise InputError("Choose at least one bot.")
    if not slug and not answers_in_sets(study):
        raise InputError("Give the new study’s address: these answers need a study of their own.")
    for bot in bots:
        if bot.study_id != study.pk:
            raise InputError("Choose among this study’s bots.")
        _check_bot(bot, user)
    probes = [(p.question, p.paraphrases) for p in study.probes.filter(reviewed=True)]
    probes += [(p.question, list(p.paraphrases)) for p in builtin_probes() if builtin]
    target = study_for_answers(study, slug, user) if slug else study
    add_items(target, (probe_item(question, wordings) for question, wordings in probes))
    if not has_questions(target):
        raise InputError("There is nothing to ask. Approve a probe, or take the built-in ones.")
    asked = {"origin": study.pk, "builtin": builtin, "bots": [bot.pk for bot in bots]}
    return target, [start_probing(twin(bot, target), user, open=True, **asked) for bot in bots]


def start_probing(bot: Bot, user: User | None, **params: Any) -> Job:
    _check_bot(bot, user)
    usual = {"study": bot.study_id, "samples": 1, "limit": None, "open": False}
    return start_for(bot, work.probe, f"Probing {bot}", user, **usual | params)


def jobs_from(origin: Study) -> QuerySet[Job]:
    """The probing that was started in a study, wherever the answers go. Newest first."""
    return Job.objects.filter(kind=work.probe.kind, params__origin=origin.pk).order_by("-pk")


def study_for_answers(origin: Study, slug: str, user: User | None) -> Study:
    """A new study, or the one that took the answers last time, which then gains what it lacks."""
    earlier = Study.objects.filter(slug=slug).first()
    if earlier and jobs_from(origin).filter(scope=earlier.scope).exists():
        if user and not has_role(earlier, user, Role.OWNER):
            raise InputError(f"Only an owner of the study {slug} can add answers to it.")
        return earlier
    return new_distinct_study(origin, slug, user)


def twin(bot: Bot, study: Study, **changes: Any) -> Bot:
    """The same model in that study, or under another prompt. Whoever added `bot` could name it."""
    settings = {name: getattr(bot, name) for name in ("name", "endpoint", *SETTINGS)}
    if study.pk != bot.study_id:
        # Short, so that people can sort its answers at a glance.
        settings |= {"system": bot.system or SHORT_ANSWERS, "brief": True}
        if bot.style != "chat":
            settings |= {"style": "chat", "max_tokens": None}
    return add_bot(study, bot.model, **settings | changes)


def probe_item(question: str, wordings: list[str]) -> NewItem:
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
