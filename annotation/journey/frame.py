"""What the annotation page needs, whether for real items, the onboarding test or a preview."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.templatetags.static import static

from annotation.journey.onboarding import Miss
from annotation.models import Study
from annotation.reading import described
from annotation.tasks.base import Data, Example, Task

_MODULES = (
    *(f"annotate/{name}" for name in ("frame", "fields", "marks", "presses")),
    *(f"annotate/{name}" for name in ("dom", "storage", "words")),
    *(f"reading/{name}" for name in ("reader", "item", "passage", "draw", "markdown", "matching")),
)
"""Named in the page, so that they load at once and not one after another."""


@dataclass(frozen=True)
class Specimen:
    """An example as `journey/_specimen.html` shows it."""

    fields: list[tuple[str, list[str], bool]]
    """Each with its title, its texts, and whether they are plain and no Markdown."""
    answer: list[str]
    explanation: str


def frame_context(study: Study, **page: Any) -> dict[str, Any]:
    """`page` goes to the script as JSON."""
    task = study.translated_task
    marks = study.marks_and_comments and not page.get("graded")
    page |= {
        "task": described(task) | {"marks": marks},
        "widget": static(f"js/tasks/{task.widget}.js"),
    }
    modules = [static(f"js/{name}.js") for name in _MODULES]
    return {"page": page, "modules": modules, "examples": specimens(task, task.examples())}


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
    titles = {question.name: question.title for question in task.worded_questions}
    fields = _fields(task, miss.example.item)
    return {
        "number": miss.number,
        "specimen": Specimen(fields, task.in_words(miss.given), miss.example.explanation),
        "questions": [titles[name] for name in miss.questions],
    }


def _fields(task: Task, item: Mapping[str, Any]) -> list[tuple[str, list[str], bool]]:
    fields = {field.name: field for field in task.fields}
    return [
        (f["title"], fields[f["name"]].as_texts(value), f["look"] in ("aliases", "sources"))
        for f in task.describe()["fields"]
        if (value := item.get(f["name"]))
    ]
