"""The language of each of a study's items."""

from annotation.models import Item
from annotation.tasks.languages import language_of_item
from reports.study.data import StudyData


def languages_of(data: StudyData) -> list[str | None]:
    """By row. The texts pass through, so memory does not grow with their length."""
    task = data.study.task_type
    items = data.study.items.filter(kind=Item.Kind.ITEM).values_list("pk", "data")
    found = {pk: language_of_item(task, fields) for pk, fields in items.iterator(200)}
    return [found.get(pk) for pk in data.ids.tolist()]
