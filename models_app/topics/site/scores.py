"""How well runs of the classifier match a reference, as plain JSON."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from analysis.classification import confusion
from analysis.per_class import class_scores, macro
from annotation.queue.weights import Weights, item_weights
from annotation.tasks.base import Answer
from annotation.tasks.topic import Topic
from annotation.taxonomy import OTHER, Taxonomy
from models_app.judges.comparison import Comparison, compare
from models_app.judges.site.agreement import cached
from models_app.judges.site.items import answered
from models_app.models import Run
from models_app.topics.site import runs
from models_app.topics.site.references import PEOPLE, LabelSet, References, read_labels, run_labels

THRESHOLDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
MOST_MODELS = 6


def scores_of(references: References) -> dict[str, Any] | None:
    """None if there is no reference, or it labels none of the run's items."""
    run, chosen = references.run, references.reference
    return cached(run, chosen.key, lambda: _compute(run, chosen)) if chosen else None


def _compute(run: Run, reference: LabelSet) -> dict[str, Any] | None:
    study, task = run.study, Topic({"taxonomy": run.settings["taxonomy"]})
    predicted, labels = run_labels(run), read_labels(study, reference, task.taxonomy)
    shared = sorted(labels.keys() & predicted.keys())
    truth = {item: labels[item] for item in shared if task.taxonomy.get(labels[item]["topic"])}
    if not truth:
        return None
    cluster_of = dict(answered(study).values_list("pk", "cluster"))
    clusters = [cluster_of.get(item) for item in truth]

    # A column or another model has labels on all items, and people may have only a sample.
    weight = item_weights(study) if reference.key == PEOPLE else Weights()
    weights = [weight[item] for item in truth]

    def against(said: Mapping[int, Answer]) -> dict[str, Comparison]:
        verdicts = [said.get(item) for item in truth]
        return compare(task, list(truth.values()), verdicts, clusters, reference.source, weights)

    finished = Run.objects.finished(study, runs.KIND).exclude(pk=run.pk)
    rivals = [other for other in finished[: MOST_MODELS - 1] if f"run:{other.pk}" != reference.key]
    own = against(predicted)
    topics, below = own["topic"], own["subtopic"]
    under = {
        node: task.taxonomy.path(node)[0].id for node in below.people if task.taxonomy.get(node)
    }
    return {
        "reference": asdict(reference),
        "items": len(truth),
        "outside_taxonomy": len(shared) - len(truth),
        "models": [_row(run, own), *(_row(one, against(run_labels(one))) for one in rivals)],
        "topics": {
            k: asdict(v)
            for k, v in class_scores(topics.people, topics.judge, topics.own_weights).items()
        },
        "subtopic_accuracy": {
            topic: below.recall(*(node for node in under if under[node] == topic)).as_json()
            for topic in dict.fromkeys(under.values())
        },
        "confusion": asdict(confusion(topics.people, topics.judge)),
        "f1_by_threshold": _by_threshold(run, truth, task.taxonomy, weight),
    }


def _row(run: Run, compared: dict[str, Comparison]) -> dict[str, Any]:
    topics = compared["topic"]
    estimates = topics.class_scores() | {"subtopic_accuracy": compared["subtopic"].agreement}
    classes = class_scores(topics.people, topics.judge, topics.own_weights) if topics.pairs else {}
    return {
        "run": run.pk,
        "title": runs.title_of(run),
        **{name: estimate.as_json() for name, estimate in estimates.items()},
        **{name: macro(classes, name) if classes else None for name in ("precision", "recall")},
        "seconds_per_turn": run.results.get("seconds_per_turn"),
    }


def _by_threshold(
    run: Run, truth: Mapping[int, Answer], taxonomy: Taxonomy, weight: Weights
) -> list[Any]:
    """Each topic's F1 if the best topic had to reach a score, or else become `other`."""
    ids = {topic.name: topic.id for topic in taxonomy.topics}
    rows = run.predictions.values_list("item", "values__topic_scores").iterator()
    best = {
        item: max((score, ids[name]) for name, score in scores.items())
        for item, scores in rows
        if item in truth
    }
    true = [truth[item]["topic"] for item in best]
    results, weights = [], [weight[item] for item in best]
    for threshold in THRESHOLDS:
        said = [topic if score >= threshold else OTHER for score, topic in best.values()]
        f1 = {topic: score.f1 for topic, score in class_scores(true, said, weights).items()}
        results.append({"threshold": threshold, "f1": f1})
    return results
