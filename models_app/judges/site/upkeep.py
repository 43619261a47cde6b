"""Grading what came from a file, so that its first report need not wait for anybody."""

from django.contrib.auth.models import User

from annotation.models import Item, Study
from jobs.models import Job
from models_app.judges.site.actions import start_grading
from models_app.models import Run

GRADING_JOBS = ("grade", "grade-by-encoder", "judge")


def keep_graded(study: Study, user: User) -> Job | None:
    """The job that will bring a model's figures, which is started if answers lack a grade.

    A grading that somebody chose, such as a bot as judge, is not replaced. Nor is one that
    failed or was cancelled started again.
    """
    if study.task != "confidence" or study.archived_at:
        return None
    jobs = Job.objects.in_scope(study.scope)
    # A bot's answers are graded when it ends, and an import may yet be undone.
    if coming := jobs.active().filter(kind__in=(*GRADING_JOBS, "generate", "import")).first():
        return coming
    answers = study.items.filter(kind=Item.Kind.ITEM)
    run = Run.objects.finished(study, "grading").first()
    if run and run.settings.get("method") != "default":
        return None
    if run and run.predictions.count() >= answers.count():
        return None
    if not answers.filter(status=Item.Status.OPEN).exists():
        return None
    last = jobs.filter(kind__in=GRADING_JOBS).first()
    return last if last and last.resumable else start_grading(study, user)
