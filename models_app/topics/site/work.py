"""The job that gives each of a study's items a topic."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation.models import Item
from annotation.taxonomy import OTHER
from jobs.context import JobContext
from jobs.registry import job
from models_app.models import Prediction, Run
from models_app.topics.site import runs
from models_app.topics.turns import TopicPrediction
from models_app.topics.verdicts import verdict_of

CHUNK = {"default": 4_000, "paper": 100}
"""Items for one worker at a time."""
BATCH = {"default": 500, "paper": 5}
"""Items between two checkpoints."""
MOST_LABELS = 4_000


@job("topics", queue="models")
def classify_study(ctx: JobContext) -> dict[str, Any]:
    run, _ = Run.objects.get_or_create(
        job=ctx.job,
        study_id=ctx.params["study"],
        kind=runs.KIND,
        defaults={name: ctx.params[name] for name in ("model", "settings")}
        | {"user": ctx.job.user},
    )
    if ctx.checkpoint is None:
        run.predictions.all().delete()
        ctx.save(_learn(run, ctx))
    ids, size = list(_waiting(run).values_list("pk", flat=True)), CHUNK[run.settings["method"]]
    chunks = [ids[start : start + size] for start in range(0, len(ids), size)]
    timings = ctx.split(
        classify_chunk,
        [{"run": run.pk, "first": chunk[0], "last": chunk[-1]} for chunk in chunks],
        sizes=[len(chunk) for chunk in chunks],
    )
    timings = [ctx.checkpoint, *timings]
    ctx.progress(0, 1, "Looking for new topics")
    run.results = runs.summary(run) | {
        "suggestions": _suggestions(run),
        "head": ctx.checkpoint["trials"],
        "seconds_per_turn": sum(t["seconds"] for t in timings)
        / max(sum(t["turns"] for t in timings), 1),
    }
    run.task = "topic"
    run.finished_at = run.in_use_since = timezone.now()
    run.save()
    run.study.touch()
    message = f"Classified {run.results['items']:,} items."
    return {"run": run.pk, "message": message, "url": reverse("topics", args=[run.study.slug])}


@job("topics-chunk", queue="models")
def classify_chunk(ctx: JobContext) -> dict[str, Any]:
    from models_app.topics.classify import STAGE, classify, warm_up
    from models_app.topics.head import Head

    run = Run.objects.select_related("study", "job").get(pk=ctx.params["run"])
    assert run.job and run.job.checkpoint
    taxonomy, method = runs.taxonomy_of(run), runs.method_of(run)
    head = Head.from_json(run.job.checkpoint["head"])
    waiting = _waiting(run).filter(pk__range=(ctx.params["first"], ctx.params["last"]))
    timing = ctx.checkpoint or {"seconds": 0.0, "turns": 0}
    total = timing["turns"] + waiting.count()
    warm_up(taxonomy, method)
    while batch := dict(waiting.values_list("pk", "data")[: BATCH[method.name]]):

        def within(done: int, *_: object, before: int = timing["turns"]) -> None:
            ctx.progress(before + done, total, STAGE)

        began = time.perf_counter()
        turns = [runs.turn_of(run.study, data) for data in batch.values()]
        predictions = classify(turns, taxonomy, method, head=head, progress=within)
        seconds = timing["seconds"] + time.perf_counter() - began
        timing = {"seconds": seconds, "turns": timing["turns"] + len(batch)}
        rows = _rows(run, list(batch), predictions)
        with transaction.atomic():
            Prediction.objects.bulk_create(rows)
            ctx.save(timing)
    return dict(timing)


def _waiting(run: Run) -> QuerySet[Item]:
    done = Prediction.objects.filter(run=run, item=OuterRef("pk"))
    return runs.items_of(run.study).filter(~Exists(done)).order_by("pk")


def _rows(run: Run, ids: Sequence[int], found: Sequence[TopicPrediction]) -> list[Prediction]:
    taxonomy = runs.taxonomy_of(run)
    return [
        Prediction.of(run, pk, verdict_of(prediction.as_columns(taxonomy), taxonomy))
        for pk, prediction in zip(ids, found, strict=True)
    ]


def _learn(run: Run, ctx: JobContext) -> dict[str, Any]:
    """Fit a head on people's labels. Those items get its held-out predictions, so that scoring
    the run against the same labels stays fair."""
    from models_app.embeddings import load_encoder
    from models_app.topics.classify import load_nearest
    from models_app.topics.head import FEWEST, fit_head
    from models_app.topics.nearest import decide

    labelled = runs.labelled_items(run.study).order_by("rank")
    items = list(labelled[:MOST_LABELS]) if run.settings["learn_from_votes"] else []
    if len(items) < FEWEST:
        return {"head": [], "trials": [], "seconds": 0.0, "turns": 0}
    taxonomy = runs.taxonomy_of(run)
    model = load_nearest(taxonomy, load_encoder(run.model), ctx.progress)
    began = time.perf_counter()
    reading = model.read(
        [runs.turn_of(run.study, item.data) for item in items],
        lambda done, total, _: ctx.progress(done, total, "Learning from votes"),
    )
    seconds = time.perf_counter() - began
    labels = [item.label.get("subtopic") or item.label["topic"] for item in items if item.label]
    fit = fit_head(reading, labels, [item.cluster for item in items], taxonomy)
    held_out = decide(fit.held_out, taxonomy, run.settings["threshold"])
    rows = iter(_rows(run, [item.pk for item in items], held_out))
    while batch := list(islice(rows, BATCH["default"])):
        Prediction.objects.bulk_create(batch)
    trials = [asdict(trial) for trial in fit.trials]
    return {"head": fit.head.as_json(), "trials": trials, "seconds": seconds, "turns": len(items)}


def _suggestions(run: Run) -> list[dict[str, Any]]:
    from models_app.topics.suggest import MOST_TEXTS, suggest_topics

    taxonomy, method = runs.taxonomy_of(run), runs.method_of(run)
    others = run.predictions.filter(values__predicted_id=OTHER).order_by("item__rank")
    sample = others.values_list("item__data", flat=True)[:MOST_TEXTS]
    texts = [runs.turn_of(run.study, data).text for data in sample]
    return [asdict(one) for one in suggest_topics(texts, taxonomy, method)]
