"""What the judge in use said of items, for the team's pages. Annotators never see it."""

from collections.abc import Iterable
from typing import Any

from django import template

from annotation.models import Item, Study
from models_app.graders.marks import spans_of
from models_app.models.runs import Prediction, Run

register = template.Library()


@register.simple_tag
def with_verdicts(study: Study, items: Iterable[Item]) -> list[tuple[Item, Prediction | None]]:
    items = list(items)
    run = Run.objects.in_use(study)
    said = {one.item_id: one for one in run.predictions.filter(item__in=items)} if run else {}
    return [(item, said.get(item.pk)) for item in items]


@register.simple_tag
def verdict_on(item: Item) -> Prediction | None:
    return with_verdicts(item.study, [item])[0][1]


@register.simple_tag
def sentence_spans(verdict: Prediction | None, backed_too: bool = False) -> list[dict[str, Any]]:
    return spans_of(verdict.values, backed_too=backed_too) if verdict else []
