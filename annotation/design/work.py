"""Cloning a study. Its items, which can be many, are copied by a job."""

from typing import Any

from django.contrib.auth.models import User

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study
from annotation.design.study_file import settings_of
from annotation.models import Item, Study
from annotation.queue import sql
from jobs.context import JobContext
from jobs.registry import job

BATCH = 1000
COPIED = ("key", "data", "extra", "cluster", "generation", "check_answer")
ASIDE = Item.Kind.SET_ASIDE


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
    source, clone = _source(ctx), Study.objects.get(pk=ctx.params["clone"])
    wanted = source.items.filter(kind__in=(*Item.CURRENT, Item.Kind.CHECK))
    ids = sorted(wanted.values_list("pk", flat=True))
    with sql.large_cache():
        for start in range(0, len(ids), BATCH):
            ctx.progress(start, len(ids), "Copying items")
            items = Item.objects.filter(pk__in=ids[start : start + BATCH]).order_by("pk")
            copies = (
                NewItem(**{name: row[name] for name in COPIED}, set_aside=row["kind"] == ASIDE)
                for row in items.values("kind", *COPIED)
            )
            add_items(clone, copies)
    _source(ctx)  # Its items may have been erased while they were read.
    if len(ids) > BATCH:
        sql.analyze()
    return {"items": len(ids)}


def _source(ctx: JobContext) -> Study:
    if source := Study.objects.filter(pk=ctx.params["source"]).first():
        return source
    raise InputError("The study that was being copied has been deleted.")
