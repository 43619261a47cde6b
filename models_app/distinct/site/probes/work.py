"""The jobs that draft probes and put them to a bot."""

from django.db import transaction
from django.urls import reverse

from analysis.errors import InputError
from annotation.actions.studies import set_status
from annotation.files.writing import batched
from annotation.models import Study
from jobs.context import JobContext
from jobs.registry import Result, job
from models_app.bots.site.loading import load
from models_app.bots.site.work import generate
from models_app.distinct.site.sources import COUNTER
from models_app.distinct.site.work import result_of
from models_app.models import Bot, Probe

PROBES_AT_ONCE = 8


@job("probe", queue="models")
def probe(ctx: JobContext) -> Result:
    """One bot answers the study's probes. Then a new study opens, and the answers are counted."""
    from models_app.distinct.site import running

    if ctx.checkpoint is None:
        generate.run(ctx)
        ctx.save("answered")
    study = Study.objects.get(pk=ctx.params["study"])
    if ctx.params["open"] and study.status == "draft":
        set_status(study, "open", ctx.job.user)
    run = running.begin(ctx, study, COUNTER)
    tally = running.count_items(run, running.uncounted(run), ctx.progress)
    running.finish_count(run, [tally], ctx.progress)
    return result_of(run)


@job("paraphrase", queue="models")
def draft_paraphrases(ctx: JobContext) -> Result:
    from models_app.distinct.paraphrase import paraphrase

    bot = Bot.objects.filter(pk=ctx.params["bot"]).first()
    if bot is None:
        raise InputError("This bot has been removed.")
    ctx.progress(0, 0, "Loading the model")
    model, questions, done = load(bot), ctx.params["questions"], ctx.checkpoint or 0
    for batch in batched(questions[done:], PROBES_AT_ONCE):
        wordings = paraphrase(
            model, batch, lambda *_, at=done: ctx.progress(at, len(questions), "Paraphrasing")
        )
        drafts = [
            Probe(study=bot.study, question=question, paraphrases=each, written_by=bot.name)
            for question, each in zip(batch, wordings, strict=True)
        ]
        with transaction.atomic():
            ctx.save(done := done + len(batch))
            Probe.objects.bulk_create(drafts, ignore_conflicts=True)
    url = reverse("probes", args=[bot.study.slug])
    return {"message": f"Questions to review: {len(questions):,}.", "url": url}
