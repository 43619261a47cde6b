"""Running the counter and the pipeline on a study, and storing what they find. For workers."""

import time
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from analysis.progress import Progress
from annotation.files.writing import batched
from annotation.models import Study
from jobs.context import JobContext
from models_app.bots.served import endpoint as served
from models_app.distinct.count import ENCODERS, count_distinct
from models_app.distinct.encoders import named_encoder
from models_app.distinct.findings import severity
from models_app.distinct.pipeline import find_inconsistencies
from models_app.distinct.projection import project
from models_app.distinct.sets import AnswerSet, Count
from models_app.distinct.site.sources import answered, exchanges
from models_app.distinct.states import NLI, READER
from models_app.distinct.verdicts import verdict_of
from models_app.distinct.weights import weights_revision
from models_app.embeddings import Encoder, load_encoder
from models_app.models import Endpoint, Finding, Prediction, Run

BATCH = 64
MAPPED_BOTS, MAPPED_QUESTIONS = 8, 5


def begin(ctx: JobContext, study: Study, kind: str) -> Run:
    """The job's run, which an earlier attempt may have made."""
    method = ctx.params.get("method", "default")
    settings = {"method": method, "endpoint": ctx.params.get("endpoint")}
    if method == "default":
        settings |= {"reader": READER, "nli": NLI}
    draft = Run(model=ctx.params.get("model") or ENCODERS[method], settings=settings)
    ctx.progress(0, 0, "Loading the models")
    encoder_of(draft)  # A wrong name must leave no run behind.
    fields = {"study": study, "user": ctx.job.user, "model": draft.model, "settings": settings}
    fields["revision"] = weights_revision() if method == "default" else ""
    return Run.objects.get_or_create(job=ctx.job, kind=kind, defaults=fields)[0]


def encoder_of(run: Run) -> Encoder:
    pk = run.settings["endpoint"]
    server = served.Endpoint(**Endpoint.objects.get(pk=pk).options()) if pk else None
    return named_encoder(run.model, server) or load_encoder()


def uncounted(run: Run) -> list[int]:
    return list(answered(run.study).exclude(findings__run=run).values_list("pk", flat=True))


def count_items(run: Run, ids: Sequence[int], progress: Progress) -> dict[str, float]:
    """Counts those of the items that the run lacks. Returns how many, and the seconds taken."""
    encoder, done, sets, seconds = encoder_of(run), 0, 0, 0.0
    for batch in batched(ids, BATCH):
        items = list(answered(run.study).filter(pk__in=batch).exclude(findings__run=run))
        answers = [AnswerSet.of(item.data) for item in items]

        def within(part: int, of: int, stage: str, at: int = done, size: int = len(batch)) -> None:
            progress(at + size * part // max(of, 1), len(ids), stage)

        start = time.perf_counter()
        counts = count_distinct(answers, run.settings["method"], encoder, within)
        seconds += time.perf_counter() - start
        findings, predictions = [], []
        for item, each, count in zip(items, answers, counts, strict=True):
            question = item.extra.get("probe") or each.asked[0]
            about = {"item": item, "cluster": item.cluster, "bot": item.bot, "question": question}
            findings.append(_finding(run, each, count, **about))
            predictions.append(Prediction.of(run, item.pk, verdict_of(count)))
        with transaction.atomic():
            Finding.objects.bulk_create(findings, ignore_conflicts=True)
            Prediction.objects.bulk_create(predictions, ignore_conflicts=True)
        done, sets = done + len(batch), sets + len(items)
    return {"sets": sets, "seconds": seconds}


def finish_count(run: Run, tallies: Sequence[dict[str, float]], progress: Progress) -> None:
    seconds = round(sum(tally["seconds"] for tally in tallies), 3)
    timed = sum(tally["sets"] for tally in tallies)
    _finish(run, {"seconds": {"Counting distinct answers": seconds}, "timed": timed}, progress)


def run_pipeline(run: Run, progress: Progress) -> None:
    turns = list(exchanges(run.study))
    found = find_inconsistencies(turns, run.settings["method"], encoder_of(run), progress)
    run.findings.all().delete()
    for batch in batched(found.findings, 200):
        Finding.objects.bulk_create(
            _finding(
                run,
                each.answers,
                each.count,
                cluster=str(each.group.exchanges[0]),
                bot=each.bot,
                question=each.group.question,
                topic=each.group.topic,
            )
            for each in batch
        )
    sizes = {"turns": len(turns), "questions": len(found.groups), "dropped": found.dropped}
    _finish(run, sizes | {"seconds": found.seconds, "timed": len(found.findings)}, progress)


def _finding(run: Run, answers: AnswerSet, count: Count, **about: Any) -> Finding:
    return Finding(
        run=run,
        questions=answers.asked,
        answers=list(answers.answers),
        severity=severity(count),
        **vars(count),
        **about,
    )


def _finish(run: Run, results: dict[str, Any], progress: Progress) -> None:
    progress(0, 0, "Drawing the map")
    bots = run.findings.order_by("bot").values_list("bot", flat=True).distinct()[:MAPPED_BOTS]
    maps = []
    for bot in bots:
        worst = run.findings.filter(bot=bot)[:MAPPED_QUESTIONS]
        sets = {f.question: AnswerSet(f.questions, f.answers) for f in worst}
        maps.append({"bot": bot, "groups": project(sets, encoder_of(run))})
    run.results = results | {"sets": run.findings.count(), "maps": maps}
    run.finished_at = timezone.now()
    if run.kind == "distinct":
        run.task, run.in_use_since = "distinct", run.finished_at
    run.save()
    run.study.touch()
