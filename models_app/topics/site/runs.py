"""Reading a study's items as turns, and its stored runs of the topic classifier."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from django.db.models import QuerySet
from django.db.models.fields.json import KT
from django.shortcuts import get_object_or_404

from annotation.models import Item, Study
from annotation.tasks.topic import Topic
from annotation.taxonomy import Taxonomy, from_data
from models_app.judges.site.agreement import cached
from models_app.judges.site.items import labelled, predictions_of
from models_app.models import Run
from models_app.topics.method import Method
from models_app.topics.turns import Turn

KIND = "topics"


def labelled_turns(study: Study) -> QuerySet[Item]:
    """Those whose topic people have settled."""
    if own_taxonomy(study) is None:
        return study.items.none()
    return labelled(study).filter(label__has_key="topic").exclude(label__topic=None)


def own_taxonomy(study: Study) -> Taxonomy | None:
    return study.task_type.taxonomy if isinstance(study.task_type, Topic) else None


def turn_of(study: Study, data: Mapping[str, Any]) -> Turn:
    """In a study of answers it is the question, so that all bots' answers share a topic."""
    if own_taxonomy(study):
        return Turn(data["text"], data.get("context") or ())
    return Turn(study.task_type.headline(data))


def summary(run: Run) -> dict[str, Any]:
    """Each topic's number of items and mean score, commonest first."""
    taxonomy, scores = taxonomy_of(run), defaultdict(list)
    for topic, score in predictions_of(run).values_list(KT("answer__topic"), "values__topic_score"):
        scores[str(topic)].append(score)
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


def results_of(run: Run) -> dict[str, Any]:
    """With the counts as they stand, since items may have been set aside or brought back."""
    return {**run.results, **cached(run, "summary", lambda: summary(run))}


def find_run(study: Study, pk: int) -> Run:
    return get_object_or_404(Run.objects.finished(study, KIND), pk=pk)


def method_of(run: Run) -> Method:
    return Method(run.settings["method"], run.model, run.settings["threshold"])


def taxonomy_of(run: Run) -> Taxonomy:
    """As it was when the run began."""
    return from_data(run.settings["taxonomy"])


def title_of(run: Run) -> str:
    fitted = any(trial["used"] for trial in run.results.get("head", ()))
    return f"{method_of(run).title}{', fitted on votes' if fitted else ''} (run {run.pk})"
