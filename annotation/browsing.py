"""Finds a study's items by what users search and filter by."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT

from annotation.models import Item, Lease, Study
from annotation.queue.progress import stuck_items

VIEWS = {
    "": "All items",
    "open": "Waiting for votes",
    "agreed": "Agreed",
    "tie": "Ties",
    "adjudicated": "Adjudicated",
    "stuck": "Stuck",
    "broken": "Reported as broken",
    "set_aside": "Set aside",
    "replaced": "Old versions",
    "question": "Questions for bots",
    "check": "Hidden checks",
}


def find_items(study: Study, view: str = "", bot: str = "", search: str = "") -> QuerySet[Item]:
    """`view` is a key of VIEWS."""
    if view == "stuck":
        items = stuck_items(study)
    elif view == "broken":
        reports = Lease.objects.filter(item=OuterRef("pk"), state=Lease.State.BROKEN)
        items = study.items.filter(Exists(reports))
    else:
        items = study.items.filter(kind=view if view in Item.Kind.values else Item.Kind.ITEM)
    if view in Item.Status.values:
        items = items.filter(status=view)
    if view == Item.Status.OPEN:
        items = items.filter(target__gt=0)
    if bot:
        items = items.filter(bot=bot)
    if search:
        texts = {f"text_{n}": KT(f"data__{f.name}") for n, f in enumerate(study.task_type.fields)}
        matches = Q(("key", search), *((f"{t}__icontains", search) for t in texts), _connector=Q.OR)
        items = items.alias(**texts).filter(matches)
    return items.order_by("pk")
