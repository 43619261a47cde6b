"""Sets of topic labels for a study's items: people's, an imported column's, or a run's.

Each has a key, which is `people`, `column:NAME` or `run:ID`.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from django.db.models.fields.json import KT

from analysis.errors import InputError
from analysis.estimate import Source
from annotation.models import Study
from annotation.taxonomy import Taxonomy
from models_app.models import Run
from models_app.topics.site import runs

PEOPLE = "people"
ITEMS_FOR_COLUMNS = 300


@dataclass(frozen=True)
class LabelSet:
    key: str
    title: str
    source: Source


@dataclass(frozen=True, slots=True)
class Label:
    topic: str
    """A node's id or, where a column names no node, the column's own text."""
    subtopic: str | None = None


def label_sets(study: Study, taxonomy: Taxonomy) -> list[LabelSet]:
    """The best reference first."""
    found = []
    if runs.labelled_items(study).exists():
        found.append(
            LabelSet(PEOPLE, "simulated votes", "simulated")
            if study.simulated
            else LabelSet(PEOPLE, "people’s labels", "people")
        )
    extras = runs.items_of(study).order_by("rank").values_list("extra", flat=True)
    hits = Counter(
        name
        for extra in extras[:ITEMS_FOR_COLUMNS]
        for name, cell in extra.items()
        if isinstance(cell, str) and len(cell) < 200 and taxonomy.find(cell)
    )
    found += (LabelSet(f"column:{n}", f"the column “{n}”", "model") for n, _ in hits.most_common(8))
    finished = Run.objects.finished(study, runs.KIND)
    return found + [LabelSet(f"run:{run.pk}", runs.title_of(run), "model") for run in finished]


def find_set(sets: list[LabelSet], key: str) -> LabelSet:
    for one in sets:
        if one.key == key:
            return one
    known = ", ".join(one.key for one in sets) or "none yet"
    raise InputError(f"This study has no labels called {key!r}. It has: {known}.")


def read_labels(study: Study, labels: LabelSet, taxonomy: Taxonomy) -> dict[int, Label]:
    """By item. An item without a label is left out."""
    kind, _, name = labels.key.partition(":")
    if kind == PEOPLE:
        rows = runs.labelled_items(study).values_list("pk", "label").iterator()
        return {pk: Label(label["topic"], label.get("subtopic")) for pk, label in rows if label}
    if kind == "run":
        return run_labels(study.runs.get(pk=name))
    return dict(_column(study, name, taxonomy))


def run_labels(run: Run) -> dict[int, Label]:
    taxonomy = runs.taxonomy_of(run)
    by_id = {
        node.id: Label(taxonomy.path(node.id)[0].id, None if node in taxonomy.topics else node.id)
        for node in taxonomy.walk()
    }
    rows = run.predictions.values_list("item", KT("values__predicted_id"))
    # SQLite gives an id made of digits back as a number.
    return {item: by_id[str(node_id)] for item, node_id in rows.iterator()}


def _column(study: Study, name: str, taxonomy: Taxonomy) -> Iterator[tuple[int, Label]]:
    """Subtopics come from the column named alike: `silver_subtopic` beside `silver_topic`."""

    @cache
    def label(topic_text: str, subtopic_text: str) -> Label:
        topic = taxonomy.find(topic_text)
        subtopic = topic and taxonomy.find(subtopic_text, topic)
        return Label(topic.id if topic else topic_text, subtopic.id if subtopic else None)

    beside = name.replace("topic", "subtopic").replace("Topic", "Subtopic")
    for pk, extra in runs.items_of(study).values_list("pk", "extra").iterator():
        if text := str(extra.get(name) or "").strip():
            yield pk, label(text, str(extra.get(beside) or "") if beside != name else "")
