"""Reading a study's items as turns, and its stored runs of the topic classifier."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from django.db.models import QuerySet

from annotation.models import Item, Study
from annotation.tasks.topic import Topic
from annotation.taxonomy import Taxonomy, from_data
from models_app.models import Run
from models_app.topics.method import Method
from models_app.topics.turns import Turn

KIND = "topics"


def items_of(study: Study) -> QuerySet[Item]:
    return study.items.filter(kind=Item.Kind.ITEM)


def labelled_items(study: Study) -> QuerySet[Item]:
    """Those whose topic people have settled."""
    if own_taxonomy(study) is None:
        return study.items.none()
    return items_of(study).filter(label__has_key="topic").exclude(label__topic=None)


def own_taxonomy(study: Study) -> Taxonomy | None:
    return study.task_type.taxonomy if isinstance(study.task_type, Topic) else None


def turn_of(study: Study, data: Mapping[str, Any]) -> Turn:
    """In a study of answers it is the question, so that all bots' answers share a topic."""
    if own_taxonomy(study):
        return Turn(data["text"], data.get("context") or ())
    return Turn(study.task_type.headline(data))


def settings_for(method: Method, taxonomy: Taxonomy, learn_from_votes: bool) -> dict[str, Any]:
    return {
        "method": method.name,
        "threshold": method.threshold,
        "learn_from_votes": learn_from_votes and method.name == "default",
        "taxonomy": taxonomy.to_data(),
    }


def summary(run: Run) -> dict[str, Any]:
    """Each topic's number of items and mean score, commonest first."""
    taxonomy, scores = taxonomy_of(run), defaultdict(list)
    for values in run.predictions.values_list("values", flat=True).iterator():
        scores[taxonomy.path(values["predicted_id"])[0].id].append(values["topic_score"])
    return {
        "items": sum(map(len, scores.values())),
        "topics": [
            {
                "id": topic,
                "name": taxonomy.label(topic),
                "items": len(own),
                "mean_score": fmean(own),
            }
            for topic, own in sorted(scores.items(), key=lambda pair: -len(pair[1]))
        ],
    }


def method_of(run: Run) -> Method:
    return Method(run.settings["method"], run.model, run.settings["threshold"])


def taxonomy_of(run: Run) -> Taxonomy:
    """As it was when the run began."""
    return from_data(run.settings["taxonomy"])


def title_of(run: Run) -> str:
    fitted = any(trial["used"] for trial in run.results.get("head", ()))
    return f"{method_of(run).title}{', fitted on votes' if fitted else ''} (run {run.pk})"
