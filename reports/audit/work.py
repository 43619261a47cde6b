"""The job that carries out an audit."""

from typing import Any

from django.utils import timezone

from analysis.errors import InputError
from jobs.context import JobContext
from jobs.registry import job
from models_app.bots.loading import load_bot
from reports.audit.plan import Fact, Plan
from reports.models import Audit


@job("audit", queue="models")
def audit_bot(ctx: JobContext) -> dict[str, Any]:
    from reports.audit.examine import examine
    from reports.audit.examples import examples_of
    from reports.audit.figures import figures_of

    audit = Audit.objects.filter(pk=ctx.params["audit"]).first()
    if audit is None:
        raise InputError("The audit has been deleted.")
    plan, facts = Plan(**audit.plan), [Fact(**fact) for fact in audit.facts]
    ctx.progress(0, 0, "Loading the bot")
    bot = load_bot(plan.bot, **ctx.params["server"])
    evidence = examine(bot, plan, facts, ctx.progress, ctx.checkpoint, ctx.save)
    Audit.objects.filter(pk=audit.pk).update(
        evidence=evidence,
        figures={"examples": examples_of(evidence)} | figures_of(evidence),
        finished_at=timezone.now(),
    )
    audit.refresh_from_db()
    return {"audit": audit.pk, "message": audit.finding, "url": audit.get_absolute_url()}
