"""The jobs that grade a study. Those that need torch or a bot go to the models queue."""

from typing import Any

from django.urls import reverse

from analysis.errors import InputError
from annotation.models import Study
from jobs.context import JobContext
from jobs.registry import Result, job
from models_app.bots.site.loading import load
from models_app.judges.site.methods import FOLDS, METHODS
from models_app.models import Bot, Run

JUDGE_CHUNK, JUDGE_BATCH = 256, 32


def _grade(ctx: JobContext) -> Result:
    from models_app.graders.confidence.encoder import load_encoder
    from models_app.graders.grade import shipped_revision
    from models_app.judges.site import running

    method, encoder = ctx.params["method"], ctx.params.get("encoder")
    if method in running.FIXED:
        run = _run(ctx, METHODS[method][0], shipped_revision())
        running.predict(run, running.FIXED[method], running.ungraded(run), ctx.progress)
    else:
        labelled = running.read_labels(Study.objects.get(pk=ctx.params["study"]), encoder)
        if encoder:
            load_encoder(encoder)  # A wrong name must leave no run behind.
        fitting = {"encoder": encoder, "folds": FOLDS[method], "labels": len(labelled)}
        fitting |= {"fitted_on_votes": True, "cross_fitted": True}
        run = _run(ctx, METHODS[method][0], shipped_revision(), **fitting)
        running.cross_fit(run, labelled, ctx.progress)
    running.finish(run)
    return _result(run)


grade_study = job("grade")(_grade)
grade_by_encoder = job("grade-by-encoder", queue="models")(_grade)


@job("judge", queue="models")
def judge_study(ctx: JobContext) -> Result:
    from models_app.graders import judge
    from models_app.judges.site.running import finish, ungraded

    bot = _judge(ctx)
    parts: list[dict[str, Any]] = []
    if not ctx.job.chunks.exists():
        revision = load(bot).describe(judge.SETTINGS).get("revision") or ""
        prompts = [judge.SETTINGS.system, judge.CORRECTNESS_PROMPT, judge.TONE_PROMPT]
        run = _run(ctx, f"{bot} as judge", revision[:100], bot=bot.model, prompts=prompts)
        ids = list(ungraded(run).order_by("pk").values_list("pk", flat=True))
        chunks = (ids[start : start + JUDGE_CHUNK] for start in range(0, len(ids), JUDGE_CHUNK))
        parts = [{"bot": bot.pk, "run": run.pk, "ids": chunk} for chunk in chunks]
        ctx.progress(0, 0, "Judging")
    tallies = ctx.split(judge_chunk, parts, [len(part["ids"]) for part in parts])
    run = Run.objects.get(job=ctx.job, kind="grading")
    run.results |= {name: sum(t[name] for t in tallies) for name in ("asked", "unreadable")}
    run.revision = ", ".join(sorted({tally["revision"] for tally in tallies} - {""}))[:100]
    finish(run)
    return _result(run)


@job("judge-chunk", queue="models")
def judge_chunk(ctx: JobContext) -> Result:
    from models_app.graders.judge import Judge
    from models_app.judges.site.running import predict, ungraded

    run, ids = Run.objects.get(pk=ctx.params["run"]), ctx.params["ids"]
    left = ungraded(run).filter(pk__in=ids)
    before = done = len(ids) - left.count()
    counts = ctx.checkpoint or {"asked": 0, "unreadable": 0}
    judge = Judge(load(_judge(ctx)), lambda *_: ctx.progress(done, len(ids), "Judging"), **counts)

    def note(seen: int, total: int, stage: str) -> None:
        nonlocal done, counts
        done, counts = before + seen, {"asked": judge.asked, "unreadable": judge.unreadable}
        ctx.save(counts)
        ctx.progress(done, len(ids), "Judging")

    predict(run, judge.graders, left, note, size=JUDGE_BATCH)
    return counts | {"revision": judge.bot.describe().get("revision") or ""}


def _judge(ctx: JobContext) -> Bot:
    bot = Bot.objects.filter(pk=ctx.params["bot"]).first()
    if bot is None:
        raise InputError("The judge has been removed from the study.")
    return bot


def _run(ctx: JobContext, model: str, revision: str, **settings: Any) -> Run:
    fields = {"study_id": ctx.params["study"], "model": model, "revision": revision}
    run, _ = Run.objects.get_or_create(
        job=ctx.job,
        kind="grading",
        defaults=fields
        | {"user": ctx.job.user, "settings": {"method": ctx.params["method"], **settings}},
    )
    return run


def _result(run: Run) -> Result:
    message = f"Graded {run.results['graded']:,} answers."
    if unreadable := run.results.get("unreadable"):
        message += (
            f" {unreadable:,} of the judge’s {run.results['asked']:,} replies held no verdict;"
            " the built-in graders gave those."
        )
    return {"run": run.pk, "message": message, "url": reverse("grading", args=[run.study.slug])}
