"""Cloning a study. Its items, which can be many, are copied by a job."""

from typing import Any

from django.contrib.auth.models import User

from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study
from annotation.design.study_file import settings_of
from annotation.models import Study
from jobs.context import JobContext
from jobs.registry import job

BATCH = 500


def clone_study(study: Study, slug: str, name: str = "", user: User | None = None) -> Study:
    """A draft with the same design and settings, new codes, and no items, votes or people."""
    settings = settings_of(study) | {"name": name or f"Copy of {study.name}"[:200]}
    return create_study(slug, study.task, user, **settings)


def copying(source: Study, clone: Study, user: User | None = None) -> dict[str, Any]:
    """The arguments that start `copy_items`."""
    params = {"source": source.pk, "clone": clone.pk}
    title = f"Copy the items of {source.slug}"
    return {"params": params, "title": title, "scope": clone.scope, "user": user}


@job("copy-items", queue="default")
def copy_items(ctx: JobContext) -> dict[str, Any]:
    """Needs no checkpoint: an item that is already there is left as it is."""
    source, clone = (Study.objects.get(pk=ctx.params[name]) for name in ("source", "clone"))
    total, done, last = source.items.count(), 0, 0
    while batch := list(source.items.filter(pk__gt=last).order_by("pk")[:BATCH]):
        add_items(
            clone,
            [
                NewItem(i.key, i.data, i.extra, i.cluster, i.generation, i.check_answer)
                for i in batch
            ],
        )
        done, last = done + len(batch), batch[-1].pk
        ctx.progress(done, total, "Copying items")
    return {"items": done}
