"""Who may see a job, and who may stop or resume it."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation.access import has_role
from annotation.models import Role, Study
from jobs.models import Job


def study_of(job: Job) -> Study | None:
    kind, _, pk = job.scope.partition(":")
    return Study.objects.filter(pk=pk).first() if kind == "study" else None


def may_control(user: User, job: Job) -> bool:
    study = study_of(job)
    return job.user_id == user.pk or (
        has_role(study, user, Role.OWNER) if study else user.is_superuser
    )


def job_for(user: User, pk: int, *, control: bool = False) -> Job:
    """A study's job is seen by its researchers, and any other job by whoever started it."""
    job = get_object_or_404(Job, pk=pk, parent=None)
    study = study_of(job)
    if not (has_role(study, user, Role.RESEARCHER) if study else may_control(user, job)):
        raise Http404("There is no such job.")
    if control and not may_control(user, job):
        raise PermissionDenied("Only an owner, or whoever started a job, can stop or resume it.")
    return job
