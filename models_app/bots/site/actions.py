"""Adding and removing a study's bots, and starting their answers."""

import re
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.access import has_role
from annotation.actions.items import NewItem, add_items
from annotation.actions.log import log
from annotation.models import Role, Study
from jobs.actions import run_here, start
from jobs.models import Job
from jobs.registry import Work
from models_app.bots.examples import checked_examples
from models_app.bots.loading import folder_of, is_own, is_served, split_name, typed_name
from models_app.bots.served.call import Call
from models_app.bots.site import work
from models_app.bots.site.loading import check_function
from models_app.bots.site.prompting import answer_field, has_questions, is_quiz, usual_style
from models_app.models import Bot, Endpoint, Run
from models_app.models.bots import SETTINGS
from models_app.questions.builtin import builtin_questions

MAX_SAMPLES = 100
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_SAME_BOT = ("model", "endpoint_id", "trained_by_id", *SETTINGS)


def add_bot(
    study: Study,
    model: str,
    *,
    name: str = "",
    endpoint: Endpoint | None = None,
    trained_by: Run | None = None,
    user: User | None = None,
    **settings: Any,
) -> Bot:
    """The bot, which may be there already. `settings` are those of `BotSettings`.

    With no `user` the caller is trusted as a site admin is, since it has the shell.
    """
    model = ":".join(split_name(model))
    name = " ".join(name.split()) or model
    if not trained_by:
        check_place(model, endpoint, user)
        if folder := folder_of(model):  # Workers start elsewhere.
            model = typed_name(str(folder.absolute()), served=False)
    given = {key: value for key, value in settings.items() if value not in (None, "")}
    # A bot that is there already goes on as it was asked, whatever the default has become.
    known = study.bots.filter(name=name).first()
    given.setdefault("brief", given.get("style") == "factual" or bool(known and known.brief))
    given.setdefault("style", usual_style(study))
    given["examples"] = checked_examples(given.get("examples", []))
    call = Call.read(endpoint.base_url, endpoint.call) if endpoint and endpoint.call else None
    if "{sources}" in given.get("template", "") or (call and "sources" in call.placeholders):
        given["with_sources"] = True
    bot = Bot(
        study=study, name=name, model=model, endpoint=endpoint, trained_by=trained_by, **given
    )
    bot.settings()
    try:
        bot.clean_fields()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise InputError(f"{field}: {messages[0]}") from None
    if not study.bots.filter(name=name).exists() and study.items.filter(bot=name).exists():
        raise InputError(
            f"Imported answers are from a bot named {name}. Give this one another name."
        )
    fields = {field: getattr(bot, field) for field in _SAME_BOT}
    stored, new = Bot.objects.get_or_create(study=study, name=name, defaults=fields)
    if differs := [field for field in _SAME_BOT if getattr(stored, field) != fields[field]]:
        raise InputError(
            f"The study has a bot named {name} with another {differs[0].removesuffix('_id')}. "
            "Give this one a name of its own."
        )
    if new:
        log(study, user, f"added the bot {name}")
    return stored


@transaction.atomic
def remove_bot(bot: Bot, user: User | None = None) -> None:
    """Only a bot without answers, since an answer's record of how it was made must stay."""
    if bot.study.items.filter(bot=bot.name).exists():
        raise InputError(f"{bot} has answers in this study, so it stays.")
    its_own = Q(params__bot=bot.pk) | Q(params__run__settings__judge=bot.name)
    if Job.objects.in_scope(bot.study.scope).active().filter(its_own).exists():
        raise InputError(f"{bot} is at work. Cancel its job first.")
    bot.study.runs.filter(kind="generation", settings__name=bot.name).delete()
    log(bot.study, user, f"removed the bot {bot}")
    bot.delete()


def start_generation(
    bot: Bot, user: User | None = None, *, samples: int = 1, limit: int | None = None
) -> Job:
    """Queues what the bot has not answered yet, among the first `limit` questions."""
    return start_for(
        bot, work.generate, f"Answers from {bot}", user, **_amount(bot, samples, limit)
    )


def start_for(bot: Bot, doing: Work, title: str, user: User | None, /, **params: Any) -> Job:
    """Queues a job that a bot works on, once, on the queue that suits that bot."""
    check_function(bot.model)
    check_endpoint(bot.endpoint, user)
    params, scope = {"bot": bot.pk, **params}, bot.study.scope
    return start(
        doing, params, title=title[:200], scope=scope, user=user, once=True, served=bot.served
    )


def generate_here(
    bot: Bot, *, samples: int = 1, limit: int | None = None, progress: Progress = silent
) -> Job:
    params, title = {"bot": bot.pk, **_amount(bot, samples, limit)}, f"Answers from {bot}"[:200]
    return run_here(work.generate, params, title=title, scope=bot.study.scope, progress=progress)


def latest_jobs(study: Study) -> dict[int, Job]:
    """Each bot's newest job of answering questions or probes, by the bot's id."""
    jobs = Job.objects.in_scope(study.scope).filter(kind__in=(work.generate.kind, "probe"))
    latest = {job.params["bot"]: job for job in jobs.order_by("pk")}
    return {pk: latest[pk] for pk in study.bots.values_list("pk", flat=True) if pk in latest}


def fell_short(job: Job) -> bool:
    """Whether it stopped, or ended with something unanswered."""
    return job.resumable or bool(job.result.get("unanswered"))


def unfinished_jobs(study: Study) -> list[Job]:
    return [job for job in latest_jobs(study).values() if job.active or fell_short(job)]


def builtin_items() -> list[NewItem]:
    return [
        NewItem(
            q.id,
            {"question": q.question, "gold_answers": list(q.gold_answers)},
            {"subject": q.subject, "difficulty": q.difficulty},
        )
        for q in builtin_questions()
    ]


def add_builtin_questions(study: Study, user: User | None = None) -> None:
    if not is_quiz(study):
        raise InputError("The built-in questions are for the confidence task.")
    add_items(study, builtin_items())
    log(study, user, "added the built-in questions")


def check_endpoint(endpoint: Endpoint | None, user: User | None) -> None:
    if endpoint and not endpoint.offered and user and not user.is_superuser:
        raise InputError("That server is not offered to studies. Ask a site admin.")


def check_payer(study: Study, endpoint: Endpoint | None, user: User | None) -> None:
    """For work that a researcher may start, so long as it costs nothing."""
    if endpoint and user and not has_role(study, user, Role.OWNER):
        raise InputError("A server can cost money, so an owner of the study must start this.")
    check_endpoint(endpoint, user)


def check_folder(model: str, user: User | None) -> None:
    if user and not user.is_superuser and _is_folder(model):
        raise InputError(
            "Give the model’s name on the Hugging Face hub, as OWNER/NAME. "
            "Only a site admin can name a folder."
        )


def _amount(bot: Bot, samples: int, limit: int | None) -> dict[str, Any]:
    if not 1 <= samples <= MAX_SAMPLES:
        raise InputError(f"The answers to each question must number from 1 to {MAX_SAMPLES}.")
    if samples > 1 and not (bot.temperature or is_own(bot.model)):
        raise InputError(
            "At temperature 0 every answer to a question is the same. "
            "For several samples, use a bot with a temperature, such as 0.7."
        )
    if limit is not None and not 1 <= limit <= 10**9:
        raise InputError("The number of questions must be from 1 to a billion.")
    if answer_field(bot.study) is None:
        raise InputError(f"Items of this {bot.study.task} study have no answer for a bot to write.")
    if not has_questions(bot.study):
        raise InputError(f"The study {bot.study.slug} has no questions yet. Import some first.")
    return {"samples": samples, "limit": limit}


def check_place(model: str, endpoint: Endpoint | None, user: User | None) -> None:
    """That the model, named with its prefix, can run where it is put, and that the user may."""
    provider, located = split_name(model)
    check_function(model)
    check_endpoint(endpoint, user)
    if provider == "py":
        return
    if provider != "hf":
        if endpoint is None:
            raise InputError("Choose the server that this model runs on.")
        if is_served(model) == bool(endpoint.call):
            kind = "api:NAME" if endpoint.call else "openai:MODEL"
            raise InputError(f"A bot on {endpoint} is written {kind}.")
        return
    # A folder may hold a calibrator for a served bot, which still needs its server.
    if endpoint is not None and not _is_folder(located):
        raise InputError("A Hugging Face bot runs on the worker. Only openai:MODEL takes a server.")
    check_folder(located, user)


def _is_folder(located: str) -> bool:
    """The library takes a name for a folder wherever such a folder exists."""
    return not _HUB_NAME.fullmatch(located) or (len(located) < 200 and Path(located).exists())
