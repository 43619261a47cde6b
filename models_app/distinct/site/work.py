"""The jobs behind the consistency pages."""

from django.urls import reverse

from annotation.files.writing import batched
from annotation.models import Study
from jobs.context import JobContext
from jobs.registry import Result, job
from models_app.distinct.site.sources import COUNTER, PIPELINE
from models_app.models import Run

CHUNK = 256


@job("count-distinct", queue="models")
def count(ctx: JobContext) -> Result:
    from models_app.distinct.site import running

    run = running.begin(ctx, Study.objects.get(pk=ctx.params["study"]), COUNTER)
    chunks = list(batched(running.uncounted(run), CHUNK))
    parts = [{"run": run.pk, "ids": ids} for ids in chunks]
    tallies = ctx.split(count_chunk, parts, list(map(len, chunks)))
    running.finish_count(run, tallies, ctx.progress)
    return result_of(run)


@job("count-distinct-chunk", queue="models")
def count_chunk(ctx: JobContext) -> Result:
    from models_app.distinct.site.running import count_items

    return count_items(Run.objects.get(pk=ctx.params["run"]), ctx.params["ids"], ctx.progress)


@job("find-inconsistencies", queue="models")
def pipeline(ctx: JobContext) -> Result:
    from models_app.distinct.site import running

    run = running.begin(ctx, Study.objects.get(pk=ctx.params["study"]), PIPELINE)
    running.run_pipeline(run, ctx.progress)
    return result_of(run)


def result_of(run: Run) -> Result:
    several = run.findings.filter(distinct__gte=1.5).count()
    return {
        "run": run.pk,
        "message": f"Sets of answers: {run.results['sets']:,}. Inconsistent: {several:,}.",
        "url": reverse("consistency-run", args=[run.study.slug, run.pk]),
    }
