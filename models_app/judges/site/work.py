"""The job that runs any judge, in parts that any worker may take."""

from analysis.errors import InputError
from jobs.context import JobContext
from jobs.registry import Result, job
from models_app.judges.site import running
from models_app.judges.site.kinds import Kind, kind_of
from models_app.models import Run


@job("run-judge")
def run_judge(ctx: JobContext) -> Result:
    how = ctx.params["how"]
    if ctx.checkpoint is None:
        draft = Run(**ctx.params["run"], job=ctx.job, user=ctx.job.user)
        kind = running.begin(draft, ctx.progress, how)
        ctx.save({"run": kind.run.pk, "learnt": kind.learn(ctx.progress)})
    kind = _kind(ctx.checkpoint["run"])
    parts = [] if ctx.job.chunks.exists() else list(kind.parts(kind.missing(how == "trial")))
    ctx.progress(0, 0, kind.stage)
    tallies = ctx.split(run_part, [{"ids": ids} for ids in parts], list(map(len, parts)))
    return running.finish(kind, ctx.checkpoint["learnt"], tallies, ctx.progress, how)


@job("run-judge-part")
def run_part(ctx: JobContext) -> Result:
    assert ctx.job.parent and ctx.job.parent.checkpoint
    begun = ctx.job.parent.checkpoint
    kind, part = _kind(begun["run"]), ctx.params["ids"]
    return running.judge_part(kind, begun["learnt"], part, ctx.progress, ctx.checkpoint, ctx.save)


def _kind(pk: int) -> Kind:
    run = Run.objects.filter(pk=pk).first()
    if run is None:
        raise InputError("This judge has been deleted.")
    return kind_of(run)
