"""Grading new answers without being asked, where that costs nothing."""

from contextlib import suppress

from django.contrib.auth.models import User

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.models import Item, Study
from jobs.models import Job
from models_app.judges.site.actions import jobs_of, start_judge
from models_app.judges.site.items import unseen
from models_app.judges.site.kinds import draft_for, kind_of, methods_for
from models_app.judges.site.running import run_inline
from models_app.models import Run


def grade_new_items(study: Study, progress: Progress = silent, job: Job | None = None) -> None:
    """Here and now, as after a bot has answered in `job`. They get a job of their own if that
    one's worker is not meant to load models, or if an encoder has to be trained."""
    if (run := _behind(study)) is None:
        return
    queue = kind_of(run).queue
    elsewhere = job is not None and not job.in_command and queue not in ("default", job.queue)
    if elsewhere or run.settings.get("encoder"):
        start_judge(run, how="automatic")
        return
    with suppress(InputError):  # A refit's votes may be gone. Its page says what is not graded.
        run_inline(run, progress)


def keep_graded(study: Study, user: User) -> Job | None:
    """The job that will bring a model's figures, which is started if answers lack a grade.

    One that failed or was cancelled is not started again.
    """
    last = jobs_of(study).filter(params__run__task=study.task).first()
    # A bot's answers are graded when it ends, and an import may yet be undone.
    coming = Job.objects.in_scope(study.scope).active().filter(kind__in=("generate", "import"))
    if last and last.active:
        return last
    if _kept_up(study) and coming:
        return coming[0]
    run = _behind(study)
    if run is None or study.archived_at or not study.items.filter(status=Item.Status.OPEN).exists():
        return None
    return last if last and last.resumable else start_judge(run, user, how="automatic")


def _kept_up(study: Study) -> bool:
    return any(kind.free for kind in methods_for(study).values())


def _behind(study: Study) -> Run | None:
    """A draft of the judge in use, or else of the default, if it has not seen all items.

    What it could not read waits until somebody asks again, or until new items come."""
    if not _kept_up(study):
        return None
    run = Run.objects.in_use(study) or draft_for(study, None, "default")
    if not (kind := kind_of(run)).free or not unseen(run).exists():
        return None
    return kind.new_run(study, run.model, **run.settings)
