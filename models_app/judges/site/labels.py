"""People's labels, as graders learn from them and are measured against them."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from annotation.models import Item, Study
from annotation.tasks.confidence import is_correct

MOST_LABELS = 20_000
"""More would slow a refit or a page and change neither. They are taken in the seeded order."""


def labelled_items(study: Study) -> QuerySet[Item]:
    judged = study.items.filter(kind=Item.Kind.ITEM).exclude(status=Item.Status.OPEN)
    return judged.order_by("rank")


def correct_in(label: Mapping[str, Any]) -> bool | None:
    """A majority has `correct`, which is None on a tie. A reviewer's label is a single answer."""
    return label["correct"] if "correct" in label else is_correct(label)
