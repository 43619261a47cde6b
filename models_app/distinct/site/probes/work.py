"""The jobs that draft probes and put them to a bot."""

from django.db import transaction
from django.urls import reverse

from analysis.words import counted
from annotation.actions.studies import set_status
from annotation.files.writing import batched
from annotation.models import Study
from jobs.context import JobContext
from jobs.registry import Result, job
from models_app.bots.site.loading import load
from models_app.bots.site.work import bot_of, generate
from models_app.distinct.paraphrase import paraphrase
from models_app.distinct.site.actions import count_new_sets
from models_app.models import Probe

PROBES_AT_ONCE = 8


@job("probe", queue="models")
def probe(ctx: JobContext) -> Result:
    """One bot answers the study's probes. Then a new study opens, and the answers are counted."""
    if not isinstance(ctx.checkpoint, dict):
        ctx.save(generate.run(ctx))
    answered = ctx.checkpoint
    study = Study.objects.get(pk=ctx.params["study"])
    if ctx.params["open"] and study.status == "draft":
        set_status(study, "open", ctx.job.user)
    found = count_new_sets(study, ctx.progress)
    message = f"{answered['message']} {found['message']}"
    return found | {"unanswered": answered.get("unanswered", 0), "message": message}


@job("paraphrase", queue="models")
def draft_paraphrases(ctx: JobContext) -> Result:
    bot, questions = bot_of(ctx), ctx.params["questions"]
    ctx.progress(0, 0, "Loading the model")
    model, problems = load(bot), ctx.checkpoint if isinstance(ctx.checkpoint, list) else []
    drafted = set(bot.study.probes.values_list("question", flat=True))
    todo = [question for question in questions if question not in drafted]
    for number, batch in enumerate(batched(todo, PROBES_AT_ONCE)):
        done = number * PROBES_AT_ONCE
        wordings = paraphrase(
            model, batch, lambda *_, at=done: ctx.progress(at, len(todo), "Paraphrasing"), problems
        )
        drafts = [
            Probe(study=bot.study, question=question, paraphrases=each, written_by=bot.name)
            for question, each in zip(batch, wordings, strict=True)
        ]
        with transaction.atomic():
            ctx.save(problems)
            Probe.objects.bulk_create(drafts, ignore_conflicts=True)
    message = f"Questions to review: {len(questions):,}."
    if problems:
        failed = counted(len(problems), "question")
        message += f" {bot} failed on {failed}, so write more wordings yourself. {problems[0]}"
    url = reverse("probes", args=[bot.study.slug])
    return {"unanswered": len(problems), "message": message, "url": url}
