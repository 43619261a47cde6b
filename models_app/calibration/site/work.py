"""The jobs that train on a study's questions, and the one that asks the result a question."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from analysis.errors import InputError
from annotation.models import Item, Study
from jobs.context import JobContext
from jobs.registry import Result, job
from models_app.bots.site.actions import add_bot
from models_app.bots.site.loading import load
from models_app.calibration.questions import Question, distinct
from models_app.calibration.settings import RunSettings
from models_app.calibration.site.stored import KINDS, load_trained, store
from models_app.judges.site.labels import correct_in
from models_app.models import Bot, Run


def study_questions(study: Study) -> Iterator[Question]:
    """With people's verdicts on any answer to them. Simulated votes are nobody's verdict."""
    items = study.items.exclude(kind=Item.Kind.CHECK).order_by("pk")
    for data, cluster, label in items.values_list("data", "cluster", "label").iterator(2000):
        verdict = correct_in(label) if label and not study.simulated else None
        verdicts = {} if verdict is None else {data.get("answer") or "": verdict}
        yield Question(data["question"], tuple(data["gold_answers"]), cluster, verdicts)


@job("train", queue="models")
def train(ctx: JobContext) -> Result:
    run = Run.objects.filter(pk=ctx.checkpoint).first() or _train(ctx)
    return {
        "run": run.pk,
        "message": f"{KINDS[run.kind]} for {run.settings['name']} is ready.",
        "url": reverse("training-run", args=[run.study.slug, run.pk]),
    }


def _train(ctx: JobContext) -> Run:
    from models_app.calibration.run import calibrate
    from models_app.control.run import control

    kind = ctx.params["kind"]
    bot = Bot.objects.filter(pk=ctx.params["bot"]).first()
    if bot is None:
        raise InputError("This bot has been removed.")
    questions = distinct(study_questions(bot.study))
    ctx.progress(0, 0, "Loading the model")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "run")
        results = (control if kind == "control" else calibrate)(
            load(bot),
            questions,
            folder,
            settings.SAYSO_HOME / "cache" / "training",
            RunSettings(bot.settings(), **ctx.params["settings"]),
            ctx.progress,
        )
        results["file"] = store(bot.study, folder)
    record = results.pop("bot")
    with transaction.atomic():
        run = Run.objects.create(
            study=bot.study,
            kind=kind,
            model=bot.model,
            revision=(record["revision"] or "")[:100],
            settings=record | {"name": bot.name, "training": results.pop("settings")},
            results=results,
            job=ctx.job,
            user=ctx.job.user,
            finished_at=timezone.now(),
        )
        ctx.save(run.pk)
        if kind == "control":
            name = f"{bot.name[:270]} controlled {run.pk}"
            asking: dict[str, Any] = {
                "style": bot.style,
                "system": bot.system,
                "max_tokens": bot.max_tokens,
            }
            add_bot(
                bot.study, bot.model, name=name, endpoint=bot.endpoint, trained_by=run, **asking
            )
    return run


@job("ask-trained", queue="models")
def ask(ctx: JobContext) -> Result:
    from models_app.control.bot import ControlledBot

    ctx.progress(0, 0, "Loading the model")
    bot, question = load_trained(ctx.params["run"]), ctx.params["question"]
    if isinstance(bot, ControlledBot):
        ((first, tone, final),) = bot.deliberate([question], ctx.progress)
        steps = {"first_answer": first.text, "tone": tone}
    else:
        (final,), steps = bot.answer([question], progress=ctx.progress), {}
    if final.problem:
        raise InputError(final.problem)
    answer = {"answer": final.text, "p_correct": final.p_correct, "message": final.text}
    return {"question": question} | answer | steps
