"""The job that has a bot answer a study's questions, in chunks that any worker may take."""

import math
from collections import Counter
from itertools import islice
from typing import Any

from django.urls import reverse
from django.utils import timezone

from analysis.errors import InputError
from analysis.words import counted
from jobs.context import JobContext
from jobs.registry import Result, job
from models_app.bots.site.answering import Answering
from models_app.bots.site.asks import open_asks
from models_app.bots.site.loading import load
from models_app.bots.site.prompting import answers_in_sets, sources
from models_app.judges.site.automatic import grade_new_items
from models_app.models import Bot, Run

# Enough chunks for many workers to end together, each large enough to keep a model's batch full.
CHUNKS, SMALLEST_CHUNK, LARGEST_CHUNK = 32, 128, 5000
ROUNDS = 8
"""Of requests in a served bot's smallest chunk, since each chunk waits for its slowest reply.

With many requests at once the slowest is slower, so there are more."""


@job("generate", queue="models")
def generate(ctx: JobContext) -> Result:
    bot = bot_of(ctx)
    parts: list[dict[str, Any]] = []
    if not ctx.job.chunks.exists():
        ctx.progress(0, 0, "Finding the questions")
        asks = open_asks(
            bot, islice(sources(bot.study), ctx.params["limit"]), ctx.params["samples"]
        )
        ids = list(dict.fromkeys(ask.source.pk for ask in asks))
        if not ids:
            return _result(bot, {"answers": 0}, f"{bot} has already answered these questions.")
        parts = _parts(ctx, bot, ids)
        ctx.progress(0, 0, "Answering")
    sizes = [len(part["ids"]) * part["samples"] for part in parts]
    return finish_run(ctx, bot, ctx.split(generate_chunk, parts, sizes))


@job("generate-chunk", queue="models")
def generate_chunk(ctx: JobContext) -> Result:
    bot = bot_of(ctx)
    answering = Answering(ctx, bot, ctx.params["run"], load(bot))
    return answering.run(ctx.params["ids"], ctx.params["samples"])


def bot_of(ctx: JobContext) -> Bot:
    bot = Bot.objects.select_related("study", "endpoint").filter(pk=ctx.params["bot"]).first()
    if bot is None:
        raise InputError("This bot has been removed.")
    return bot


def begin_run(ctx: JobContext, bot: Bot, record: dict[str, Any], samples: int) -> Run:
    """`record` is what the loaded model says of itself."""
    run, _ = bot.study.runs.update_or_create(
        job=ctx.job,
        kind="generation",
        defaults={
            "user": ctx.job.user,
            "model": bot.model,
            "revision": (record.get("revision") or "")[:100],
            "settings": record | {"name": bot.name, "samples": samples},
        },
    )
    return run


def _parts(ctx: JobContext, bot: Bot, ids: list[int]) -> list[dict[str, Any]]:
    ctx.progress(0, 0, "Loading the model")
    samples = ctx.params["samples"]
    run = begin_run(ctx, bot, load(bot).describe(bot.settings()), samples)
    at_once = bot.endpoint.concurrency if bot.endpoint else 1
    smallest = at_once * max(ROUNDS, at_once // 2) if bot.endpoint else SMALLEST_CHUNK
    if ctx.job.in_command and (bot.endpoint or bot.is_function):
        smallest = LARGEST_CHUNK  # No other worker could take one.
    wanted = min(max(len(ids) // CHUNKS, smallest), LARGEST_CHUNK)
    size = at_once * math.ceil(len(ids) / max(len(ids) // wanted, 1) / at_once)
    shared = {"bot": bot.pk, "run": run.pk, "samples": samples}
    return [shared | {"ids": ids[start : start + size]} for start in range(0, len(ids), size)]


def finish_run(ctx: JobContext, bot: Bot, tallies: list[Result]) -> Result:
    summed = ("answers", "empty", "cut_off", "unanswered", "sets_of_one", "set_aside")
    results = {name: sum(tally.get(name, 0) for tally in tallies) for name in summed}
    results["usage"] = dict(sum((Counter(tally["usage"]) for tally in tallies), Counter()))
    results["problem"] = next((tally["problem"] for tally in tallies if tally["problem"]), "")
    if results["unanswered"] and not bot.study.items.filter(bot=bot.name).exists():
        raise InputError(f"{bot} answered no question. {results['problem']}")

    # Only now is it known what a server took, and whether all workers ran one revision.
    revisions = sorted({tally["record"].get("revision") or "" for tally in tallies} - {""})
    run = bot.study.runs.get(job=ctx.job, kind="generation")
    run.settings |= max(tallies, key=lambda tally: tally["answers"])["record"]
    run.settings |= {"revisions": revisions}
    run.settings.pop("usage", None)
    run.revision, run.results, run.finished_at = ", ".join(revisions)[:100], results, timezone.now()
    run.save()
    if not (results["unanswered"] or bot.study.items.filter(generation__run=run.pk).exists()):
        run.delete()  # Another job gave these answers while this one was stopped.
        return _result(bot, {"answers": 0}, f"{bot} has already answered these questions.")
    grade_new_items(bot.study, ctx.progress, ctx.job)
    return _result(bot, results | {"run": run.pk}, _in_words(bot, results, run))


def _in_words(bot: Bot, results: dict[str, Any], run: Run) -> str:
    nouns = ("set of answers", "sets of answers") if answers_in_sets(bot.study) else ("answer", "")
    sentences = [f"{bot} gave {counted(results['answers'], *nouns)}."]
    if results["empty"] or results["cut_off"]:
        sentences.append(f"Empty: {results['empty']:,}. Cut off: {results['cut_off']:,}.")
    if results["unanswered"]:
        left = counted(results["unanswered"], "question")
        sentences.append(f"It failed on {left}. {results['problem'].rstrip('.')}.")
    if results["sets_of_one"]:
        sentences.append(
            f"Sets of one answer, which cannot show consistency: {results['sets_of_one']:,}. "
            "Ask a bot with a temperature for several answers to each question."
        )
    if results["set_aside"]:
        sentences.append(f"Smaller sets set aside with their votes: {results['set_aside']:,}.")
    takes = set(run.settings.get("takes", ["context"]))
    if (
        not takes & {"context", "messages"}
        and bot.study.items.filter(data__context__0__isnull=False).exists()
    ):
        sentences.append("It takes neither context nor messages, so it saw no earlier turns.")
    if "temperature" in run.settings.get("refused", ()):
        sentences.append("The model takes no temperature, so it sampled at its own.")
    return " ".join(sentences)


def _result(bot: Bot, results: dict[str, Any], message: str) -> Result:
    url = reverse("bots", args=[bot.study.slug])
    return {"bot": bot.name, **results, "message": message, "url": url}
