"""The job that imports an upload."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.urls import reverse

from annotation.files.options import Options
from annotation.models import Study
from annotation.transfer import uploads
from annotation.transfer.actions import import_file
from annotation.transfer.staging import Floor
from jobs.actions import start
from jobs.context import JobContext
from jobs.models import Job
from jobs.registry import job


def start_import(study: Study, upload: str, choices: Mapping[str, Any], user: User) -> Job:
    """`choices` holds the fields of Options, and `votes`, `sheet` and `encoding`."""
    params = {"study": study.pk, "upload": upload, "choices": dict(choices)}
    title = f"Import {uploads.file_name(upload)}"
    return start(import_upload, params, title=title, scope=study.scope, user=user, once=True)


@job("import")
def import_upload(ctx: JobContext) -> dict[str, Any]:
    study = Study.objects.get(pk=ctx.params["study"])
    upload, choices = ctx.params["upload"], ctx.params["choices"]
    if ctx.checkpoint is None:
        ctx.save(asdict(Floor.now()))
    with uploads.opened(study, upload, choices) as source:
        imported = import_file(
            study,
            source,
            Options.among(choices),
            votes=choices["votes"],
            user=ctx.job.user,
            floor=Floor(**ctx.checkpoint),
            progress=ctx.progress,
        )
    uploads.discard(study, upload)
    result = imported.as_json()
    message = uploads.without_flags(result["message"])
    page = "study" if imported.questions else "items"  # The overview says how to get answers.
    return result | {"message": message, "url": reverse(page, args=[study.slug])}
