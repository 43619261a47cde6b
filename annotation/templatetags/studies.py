"""A study's menu, and small filters that its pages share."""

from typing import Any

from django import template
from django.utils.formats import number_format

from annotation.access import role_in
from annotation.crowd.money import from_cents
from annotation.models import Item, Role, Study
from annotation.navigation import Entry, menu_of
from annotation.tasks.base import Field

register = template.Library()


@register.simple_tag(takes_context=True)
def is_owner(context: template.RequestContext, study: Study) -> bool:
    return role_in(study, context.request.user) == Role.OWNER


@register.simple_tag(takes_context=True)
def study_menu(context: template.RequestContext, study: Study) -> list[Entry]:
    return menu_of(study, is_owner(context, study), context.request.path)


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
    return field.as_texts(value)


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
    return number_format(from_cents(cents), 2, force_grouping=True)
