"""Computing a large report on the worker."""

from typing import Any

from annotation.models import Study
from jobs.context import JobContext
from jobs.registry import job
from reports import stored
from reports.study.asked import Asked


@job("report")
def compute_report(ctx: JobContext) -> dict[str, Any]:
    study = Study.objects.get(pk=ctx.params["study"])
    report = stored.compute(study, Asked.of(ctx.params), ctx.progress)
    return {"message": report.document["finding"]}
