"""The job that carries out an audit: the bot answers its studies, and the models judge them."""

from django.utils import timezone

from analysis.errors import InputError
from annotation.models import Item, Study
from jobs.context import JobContext
from jobs.registry import Result, job
from models_app.bots.site.answering import Answering
from models_app.bots.site.loading import load
from models_app.bots.site.work import begin_run, finish_run
from models_app.distinct.count import count_distinct
from models_app.distinct.sets import AnswerSet
from models_app.distinct.site.actions import count_new_sets
from models_app.graders.grade import shipped_revision
from models_app.graders.models import DEFAULT_MODELS
from models_app.judges.site.automatic import grade_new_items
from models_app.judges.site.running import run_inline
from models_app.topics.site.judge import TopicModel
from reports.audit.figures import figures_of
from reports.audit.plan import Plan
from reports.models import Audit

MOST_UNANSWERED = 0.1
"""Past this share, the questions that were answered no longer stand for them all."""


@job("audit", queue="models")
def audit_bot(ctx: JobContext) -> Result:
    audit = Audit.objects.filter(pk=ctx.params["audit"]).first()
    if audit is None or (study := audit.live_study) is None:
        raise InputError("The audit, or its study, has been deleted.")
    audit.job = ctx.job
    audit.save(update_fields=["job"])
    # A judge that cannot be loaded should fail the audit before the bot's answers are paid for.
    ctx.progress(0, 0, "Loading the models")
    TopicModel(topics := TopicModel.draft(study, None)).check(ctx.progress)
    if audit.probe_study:
        count_distinct([AnswerSet(["Which one?"], ["The first.", "The second."])])
    _ask(ctx, audit, study)
    run_inline(topics, ctx.progress)
    if audit.probe_study:
        _ask(ctx, audit, audit.probe_study)
        count_new_sets(audit.probe_study, ctx.progress)
    audit.figures, audit.finished_at = figures_of(audit, study), timezone.now()
    audit.save(update_fields=["figures", "finished_at"])
    return {"audit": audit.pk, "message": audit.finding, "url": audit.get_absolute_url()}


def _ask(ctx: JobContext, audit: Audit, study: Study) -> None:
    """Asks what earlier attempts left unanswered. A quiz's answers are then graded."""
    bot = Plan(**audit.plan).bot_in(study)
    if study.runs.filter(kind="generation", finished_at__isnull=False).exists():
        grade_new_items(study, ctx.progress)
        return
    model = load(bot, ctx.params["server"])
    run = begin_run(ctx, bot, model.describe(bot.settings()), 1)
    asked = study.items.filter(kind=Item.Kind.QUESTION).order_by("pk")
    answering, keys = Answering(ctx, bot, run.pk, model), dict(asked.values_list("pk", "key"))
    tally = answering.run(list(keys), 1)
    # A probe that lacks a wording still counts, so only those with no set are lost.
    if (lost := len(keys) - study.items.filter(bot=bot.name).count()) > MOST_UNANSWERED * len(keys):
        raise InputError(
            f"{lost:,} of {len(keys):,} questions got no reply, too many for an audit. "
            f"{tally['problem']}"
        )
    if study == audit.study:
        problems = answering.problems
        audit.record = {
            "bot": tally["record"] | {"usage": tally["usage"]},
            "graders": shipped_revision(),
            "models": DEFAULT_MODELS.revisions(),
            "unanswered": [
                {"id": k, "problem": problems[k]} for k in keys.values() if k in problems
            ],
        }
        audit.save(update_fields=["record"])
    ctx.save(None)  # The next study's tally starts from nothing.
    finish_run(ctx, bot, [tally])
