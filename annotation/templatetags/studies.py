"""A study's menu, and small filters that its pages share."""

from typing import Any

from django import template
from django.urls import reverse

from annotation.access import role_in
from annotation.crowd.money import from_cents
from annotation.models import Item, Role, Study
from annotation.tasks.base import Field

register = template.Library()

# Each entry: a URL name, a title, whether it is for owners alone, and the task that it needs.
MENU: dict[str, tuple[tuple[str, str, bool, str | None], ...]] = {
    "": (("study", "Overview", False, None), ("report", "Report", False, None)),
    "Data": (
        ("items", "Items", False, None),
        ("import", "Import", True, None),
        ("export", "Export", False, None),
    ),
    "People": (
        ("plan", "Plan", False, None),
        ("design", "Guidelines and test", False, None),
        ("annotators", "Annotators", True, None),
        ("crowd", "Crowd and pay", True, None),
        ("quality", "Quality", False, None),
        ("review", "Review", False, None),
    ),
    "Models": (
        ("bots", "Bots", False, None),
        ("grading", "Graders", False, "confidence"),
        ("topics", "Topics", False, None),
        ("consistency", "Consistency", False, None),
        ("training", "Calibration", False, "confidence"),
        ("jobs", "Jobs", False, None),
    ),
    "Manage": (
        ("settings", "Settings", True, None),
        ("team", "Team", True, None),
        ("log", "Log", True, None),
    ),
}


@register.simple_tag(takes_context=True)
def is_owner(context: template.RequestContext, study: Study) -> bool:
    return role_in(study, context.request.user) == Role.OWNER


@register.inclusion_tag("studies/_menu.html", takes_context=True)
def study_menu(context: template.RequestContext, study: Study) -> dict[str, Any]:
    owner = is_owner(context, study)
    groups = {
        group: [
            (title, reverse(name, args=[study.slug]))
            for name, title, owners_only, task in entries
            if (owner or not owners_only) and task in (None, study.task)
        ]
        for group, entries in MENU.items()
    }
    urls = (url for links in groups.values() for _, url in links)
    current = max(
        (url for url in urls if context.request.path.startswith(url)), key=len, default=""
    )
    return {"study": study, "groups": groups, "current": current}


@register.filter
def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{round(seconds)} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


@register.filter
def headline(item: Item) -> str:
    return item.study.task_type.headline(item.data)


@register.filter
def reply(item: Item) -> str:
    """What a bot wrote, where the task has such a field."""
    fields = item.study.task_type.fields
    return next((str(item.data.get(f.name) or "") for f in fields if f.generated), "")


@register.filter
def in_words(answer: dict[str, Any] | None, study: Study) -> str:
    return " · ".join(study.task_type.in_words(answer or {}))


@register.inclusion_tag("studies/_item.html")
def item_fields(item: Item) -> dict[str, Any]:
    """An item's task fields, each as a list of texts."""
    given = (f for f in item.study.task_type.fields if item.data.get(f.name) not in (None, []))
    return {"fields": [(f.title, _texts(f, item.data[f.name])) for f in given]}


def _texts(field: Field, value: Any) -> list[str]:
    if field.look == "aliases":
        return [" · ".join(value)]
    return list(value) if field.kind == "texts" else [value]


@register.inclusion_tag("studies/_votes.html")
def item_votes(item: Item) -> dict[str, Any]:
    """Every vote on an item, counted or not, with what it said earlier."""
    votes = item.votes.select_related("annotator").prefetch_related("earlier").order_by("pk")
    return {"votes": votes, "study": item.study}


@register.filter
def pairs(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """`.items` in a template would find a user's column of that name first."""
    return list(mapping.items())


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def money(cents: int) -> str:
    return f"{from_cents(cents):,}"
