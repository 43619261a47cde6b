"""How well runs of the classifier match a reference, as plain JSON."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.core.cache import cache

from analysis.classification import confusion
from analysis.estimate import Source
from analysis.per_class import class_scores, macro
from analysis.rates import rate
from annotation.taxonomy import OTHER, Taxonomy
from models_app.models import Run
from models_app.topics.site import runs
from reports.topics.labels import Label, LabelSet, read_labels, run_labels
from reports.topics.matching import match_scores, subtopic_hit

THRESHOLDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
MOST_MODELS = 6


def scores_of(run: Run, reference: LabelSet) -> dict[str, Any] | None:
    """None if the reference labels none of the run's items."""
    key = f"topics:{run.study.secret}:{run.pk}:{reference.key.encode().hex()[:100]}"
    scores: dict[str, Any] | None = cache.get_or_set(
        key, lambda: _compute(run, reference), 3600, version=hash(run.study.fingerprint())
    )
    return scores


def _compute(run: Run, reference: LabelSet) -> dict[str, Any] | None:
    study, taxonomy = run.study, runs.taxonomy_of(run)
    predicted = run_labels(run)
    labelled = {
        item: label
        for item, label in read_labels(study, reference, taxonomy).items()
        if item in predicted
    }
    truth = {item: label for item, label in labelled.items() if taxonomy.get(label.topic)}
    if not truth:
        return None
    clusters = dict(runs.items_of(study).values_list("pk", "cluster"))
    true, said = [t.topic for t in truth.values()], [predicted[item].topic for item in truth]
    by_topic = defaultdict(list)
    for item, label in truth.items():
        if (hit := subtopic_hit(label, predicted[item], taxonomy)) is not None:
            by_topic[label.topic].append((hit, clusters[item]))

    def model_row(other: Run) -> dict[str, Any]:
        labels = predicted if other == run else run_labels(other)
        row = _overall(truth, labels, clusters, taxonomy, reference.source)
        timing = {"seconds_per_turn": other.results.get("seconds_per_turn")}
        return {"run": other.pk, "title": runs.title_of(other)} | row | timing

    finished = Run.objects.finished(study, runs.KIND).exclude(pk=run.pk)
    rivals = [other for other in finished[: MOST_MODELS - 1] if f"run:{other.pk}" != reference.key]
    return {
        "reference": asdict(reference),
        "items": len(truth),
        "outside_taxonomy": len(labelled) - len(truth),
        "models": [model_row(one) for one in (run, *rivals)],
        "topics": {topic: asdict(score) for topic, score in class_scores(true, said).items()},
        "subtopic_accuracy": {
            topic: rate(*zip(*pairs, strict=True), source=reference.source).as_json()
            for topic, pairs in by_topic.items()
        },
        "confusion": asdict(confusion(true, said)),
        "f1_by_threshold": _by_threshold(run, truth, taxonomy),
    }


def _overall(
    truth: Mapping[int, Label],
    predicted: Mapping[int, Label],
    clusters: Mapping[int, str],
    taxonomy: Taxonomy,
    source: Source,
) -> dict[str, Any]:
    items = [item for item in truth if item in predicted]
    true, said = [truth[i].topic for i in items], [predicted[i].topic for i in items]
    pairs = [(truth[item], predicted[item]) for item in items]
    estimates = match_scores(pairs, [clusters[item] for item in items], taxonomy, source)
    classes = class_scores(true, said) if items else {}
    return {name: estimate.as_json() for name, estimate in estimates.items()} | {
        measure: macro(classes, measure) if classes else None for measure in ("precision", "recall")
    }


def _by_threshold(run: Run, truth: Mapping[int, Label], taxonomy: Taxonomy) -> list[dict[str, Any]]:
    """Each topic's F1 if the best topic had to reach a score, or else become `other`."""
    ids = {topic.name: topic.id for topic in taxonomy.topics}
    rows = run.predictions.values_list("item", "values__topic_scores").iterator()
    best = {
        item: max((score, ids[name]) for name, score in scores.items())
        for item, scores in rows
        if item in truth
    }
    true: Sequence[str] = [truth[item].topic for item in best]
    results = []
    for threshold in THRESHOLDS:
        said = [topic if score >= threshold else OTHER for score, topic in best.values()]
        f1 = {topic: score.f1 for topic, score in class_scores(true, said).items()}
        results.append({"threshold": threshold, "f1": f1})
    return results
