"""The jobs that train on a study's questions, and the one that asks the result a question."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from analysis.errors import InputError
from annotation.models import Item, Study
from annotation.tasks.confidence import is_correct
from jobs.context import JobContext
from jobs.registry import Result, job
from models_app.bots.loading import is_own
from models_app.bots.site.actions import add_bot
from models_app.bots.site.loading import load
from models_app.bots.site.work import bot_of
from models_app.calibration.questions import Question, asking_for, distinct
from models_app.calibration.run import calibrate, shortfall
from models_app.calibration.settings import RunSettings
from models_app.calibration.site.stored import KINDS, endpoint_of, load_trained, store
from models_app.control.bot import ControlledBot
from models_app.control.run import control
from models_app.models import Bot, Run


def study_questions(study: Study) -> Iterator[Question]:
    """With people's verdicts on any answer to them. Simulated votes are nobody's verdict."""
    items = study.items.filter(kind__in=(Item.Kind.ITEM, Item.Kind.QUESTION)).order_by("pk")
    for data, cluster, label in items.values_list("data", "cluster", "label").iterator(2000):
        # A majority has `correct`, which is None on a tie. A reviewer's label is one answer.
        verdict = label.get("correct", is_correct(label)) if label and not study.simulated else None
        verdicts = {} if verdict is None else {data.get("answer") or "": verdict}
        yield Question.of(data, cluster, verdicts)


@job("train", queue="models")
def train(ctx: JobContext) -> Result:
    run = Run.objects.filter(pk=ctx.checkpoint).first() or _train(ctx)
    missed = shortfall(run.results)
    return {
        "run": run.pk,
        "message": f"{KINDS[run.kind]} for {run.settings['name']} is ready. {missed}".strip(),
        "unanswered": run.results.get("unanswered", 0),
        "url": reverse("training-run", args=[run.study.slug, run.pk]),
    }


def _train(ctx: JobContext) -> Run:
    kind, bot = ctx.params["kind"], bot_of(ctx)
    questions = distinct(study_questions(bot.study), is_own(bot.model))
    ctx.progress(0, 0, "Loading the model")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "run")
        results = (control if kind == "control" else calibrate)(
            load(bot),
            questions,
            folder,
            settings.SAYSO_HOME / "cache" / "training",
            RunSettings(asking_for(questions, bot.settings()), **ctx.params["settings"]),
            ctx.progress,
        )
        results["file"] = store(bot.study, folder)
    record = results.pop("bot") | {"name": bot.name, "endpoint": bot.endpoint_id}
    try:
        with transaction.atomic():
            run = bot.study.runs.create(
                kind=kind,
                model=bot.model,
                revision=(record["revision"] or "")[:100],
                settings=record | {"training": results.pop("settings")},
                results=results,
                job=ctx.job,
                user=ctx.job.user,
                finished_at=timezone.now(),
            )
            ctx.save(run.pk)
            if kind == "control":
                add_trained_bot(run)
    except BaseException:
        default_storage.delete(results["file"])
        raise
    return run


def add_trained_bot(run: Run, user: User | None = None) -> Bot:
    """The bot that a control run made. The run holds all of it, so it can be added again."""
    if run.kind != "control":
        raise InputError("A calibrator changes no answer, so it makes no bot.")
    name, asking = f"{run.settings['name'][:270]} controlled {run.pk}", run.settings["settings"]
    return run.bots.first() or add_bot(
        run.study,
        run.model,
        name=name,
        endpoint=endpoint_of(run),
        trained_by=run,
        user=user,
        **{setting: asking[setting] for setting in ("style", "system", "max_tokens")},
        brief=asking.get("brief", True),  # Release 0.1 asked briefly without saying so.
        with_sources=asking.get("with_sources", False),
    )


@job("ask-trained", queue="models")
def ask(ctx: JobContext) -> Result:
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
