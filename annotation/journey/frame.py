"""What the annotation page needs, whether for real items, the onboarding test or a preview."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.templatetags.static import static

from annotation.journey.onboarding import Miss
from annotation.models import Study
from annotation.tasks.base import Data, Example, Task


@dataclass(frozen=True)
class Specimen:
    """An example as `journey/_specimen.html` shows it."""

    fields: list[tuple[str, list[str]]]
    answer: list[str]
    explanation: str


def frame_context(study: Study, **page: Any) -> dict[str, Any]:
    """`page` goes to the script as JSON."""
    task = study.task_type
    page |= {"task": task.describe(), "widget": static(f"js/tasks/{task.widget}.js")}
    return {"page": page, "examples": specimens(task, task.examples())}


def specimens(task: Task, examples: Iterable[Example]) -> list[Specimen]:
    """A field that repeats the example before is left out."""
    shown: list[Specimen] = []
    before: Data = {}
    for example in examples:
        fields = _fields(task, {k: v for k, v in example.item.items() if v != before.get(k)})
        shown.append(Specimen(fields, task.in_words(example.answer), example.explanation))
        before = example.item
    return shown


def explained(task: Task, miss: Miss) -> dict[str, Any]:
    """A miss as the annotator is told of it: what they said and why not, never the key itself."""
    titles = {question.name: question.title for question in task.questions}
    fields = _fields(task, miss.example.item)
    return {
        "number": miss.number,
        "specimen": Specimen(fields, task.in_words(miss.given), miss.example.explanation),
        "questions": [titles[name] for name in miss.questions],
    }


def _fields(task: Task, item: Mapping[str, Any]) -> list[tuple[str, list[str]]]:
    values = ((field["title"], item.get(field["name"])) for field in task.describe()["fields"])
    return [(title, [v] if isinstance(v, str) else v) for title, v in values if v]
