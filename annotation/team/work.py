"""Archiving a study, and deleting one."""

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from analysis.errors import InputError
from annotation.actions.log import log
from annotation.actions.studies import set_status
from annotation.crowd.prolific.bonuses import owed_for_votes
from annotation.models import Bonus, ProlificStudy, Study, Submission
from jobs.actions import start
from jobs.context import JobContext
from jobs.models import Job
from jobs.registry import Result, job

BATCH = 300
"""Items deleted in one transaction, so that votes in other studies do not wait."""


def set_archived(study: Study, archived: bool, user: User | None) -> None:
    """Archiving closes a study and takes it off the list. Nothing is lost."""
    if archived:
        set_status(study, "closed", user)
    study.archived_at = timezone.now() if archived else None
    study.save(update_fields=["archived_at"])
    log(study, user, "archived the study" if archived else "restored the study")


def start_deleting(study: Study, typed_name: str, user: User) -> Job:
    if typed_name.strip() not in (study.name.strip(), study.slug):
        raise InputError(f"Type the study’s name, {study.name}, to delete it.")
    recruiting = ProlificStudy.objects.filter(study=study, status__in=("ACTIVE", "PAUSED"))
    unpaid = Bonus.objects.filter(submission__study=study).exclude(state=Bonus.State.PAID)
    inside = study.submissions.filter(status__in=(Submission.AWAITING, "ACTIVE"))
    on_record = ProlificStudy.objects.filter(study=study).exists()
    if recruiting or unpaid or (on_record and (inside or owed_for_votes(study))):
        raise InputError("Stop the study on Prolific and settle everyone’s pay first.")
    if Job.objects.in_scope(study.scope).active().exists():
        raise InputError("A job of this study is running. Cancel it, or wait for it.")
    set_archived(study, True, user)
    log(None, user, f"deleted the study {study.name} ({study.slug})")
    return start(delete, {"study": study.pk}, title=f"Delete {study.name}", user=user, once=True)


@job("delete-study")
def delete(ctx: JobContext) -> Result:
    if study := Study.objects.filter(pk=ctx.params["study"]).first():
        total, done = study.items.count(), 0
        while ids := list(study.items.values_list("pk", flat=True)[:BATCH]):
            ctx.progress(done, total, "Deleting items")
            study.items.filter(pk__in=ids).only("pk").delete()
            done += len(ids)
        _delete_folder(f"studies/{study.pk}")
        with transaction.atomic():
            Job.objects.filter(scope__endswith=f":{study.pk}").delete()
            study.delete()
    return {"message": "The study is deleted.", "url": reverse("studies")}


def _delete_folder(folder: str) -> None:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in folders:
        _delete_folder(f"{folder}/{name}")
    for name in files:
        default_storage.delete(f"{folder}/{name}")
    default_storage.delete(folder)
