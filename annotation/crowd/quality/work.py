"""Annotators' scores: at once for a small study, and from the worker for a large one."""

from dataclasses import dataclass
from typing import Any

from annotation.models import Study
from jobs.actions import start
from jobs.context import JobContext
from jobs.models import Job, Status
from jobs.registry import Result, job

AT_ONCE = 10_000
"""Votes."""


@dataclass(frozen=True)
class Scores:
    scores: dict[str, Any] | None
    """None until the worker has scored a large study for the first time."""
    stored: Job | None = None
    pending: Job | None = None


@job("quality")
def score(ctx: JobContext) -> Result:
    from annotation.crowd.quality.scores import score_study

    study = Study.objects.get(pk=ctx.params["study"])
    ctx.progress(0, 0, "Scoring annotators")
    result = {"fingerprint": study.fingerprint(), "scores": score_study(study)}
    Job.objects.in_scope(_scope(study)).filter(status=Status.DONE).delete()
    return result


def scores_of(study: Study, *, refresh: bool = True) -> Scores:
    if not study.votes.all()[AT_ONCE:].exists():
        from annotation.crowd.quality.scores import score_study

        return Scores(score_study(study))
    stored = Job.objects.in_scope(_scope(study)).filter(status=Status.DONE).first()
    pending = None
    if stored is None or (refresh and stored.result["fingerprint"] != study.fingerprint()):
        params = {"study": study.pk}
        pending = start(score, params, title="Score annotators", scope=_scope(study), once=True)
    return Scores(stored.result["scores"] if stored else None, stored, pending)


def annotator_rows(study: Study, scores: dict[str, Any]) -> list[dict[str, Any]]:
    """Each scored annotator with their scores, the most flagged first."""
    rows = [
        {"annotator": annotator} | scores["annotators"][str(annotator.pk)]
        for annotator in study.annotators.order_by("pk")
        if str(annotator.pk) in scores["annotators"] and annotator.stage != "withdrawn"
    ]
    return sorted(rows, key=lambda row: -len(row["flags"]))


def _scope(study: Study) -> str:
    """Kept out of the study's list of jobs, since nobody starts these."""
    return f"quality:{study.pk}"
