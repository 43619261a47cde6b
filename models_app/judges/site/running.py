"""The steps of running any judge. Each can be taken again after a crash."""

import time
from collections.abc import Callable, Iterable
from typing import Any

from django.db import transaction
from django.db.models import Count
from django.urls import reverse
from django.utils import timezone

from analysis.progress import Progress
from annotation.files.writing import batched
from jobs.registry import Result
from models_app.judges.protocol import Verdict
from models_app.judges.site.items import predictions_of, waiting
from models_app.judges.site.kinds import Kind, kind_of
from models_app.models import Prediction, Run

Tally = dict[str, Any]
"""How far a part is: the items `passed`, those of them `judged`, and the `seconds` those took."""


def begin(draft: Run, progress: Progress, automatic: bool = False) -> Kind:
    """Carries on the study's run of this same judge, if it has one, so that nothing is asked twice.

    One that learns from votes learns afresh, unless it only takes in late items.
    """
    progress(0, 0, "Loading the judge")
    kind_of(draft).check(progress)
    run = (automatic and _peer(draft, revision=draft.revision)) or same_run(draft)
    if run is None:
        draft.save()
    return kind_of(run or draft)


def same_run(draft: Run) -> Run | None:
    runs = draft.study.runs.filter(kind=draft.kind, model=draft.model).order_by("-pk")
    if draft.revision:
        runs = runs.filter(revision=draft.revision)
    if draft.settings.get("fitted_on_votes") or not draft.task:
        runs = runs.filter(job=draft.job.pk if draft.job else 0)
    return next((run for run in runs if run.settings == draft.settings), None)


def judge_part(
    kind: Kind,
    learnt: Any,
    part: list[int],
    progress: Progress,
    tally: Tally | None = None,
    save: Callable[[Tally], None] = lambda tally: None,
) -> Tally:
    """`save` is called in the transaction of each batch, with the `tally` to resume from."""
    tally = dict(tally or {"passed": 0, "judged": 0, "seconds": 0.0})

    def within(done: int, total: int, size: int = 0) -> None:
        progress(tally["passed"] + size * done // max(total, 1), len(part), kind.stage)

    judge = kind.load(learnt, part, lambda done, total, _: within(done, total))
    for ids in batched(part[tally["passed"] :], kind.sizes[1]):
        items, size = list(waiting(kind.run).filter(pk__in=ids)), len(ids)
        began = time.perf_counter()
        verdicts = judge.judge(
            [kind.read(item) for item in items],
            lambda done, total, _, size=size: within(done, total, size),  # type: ignore[misc]
        )
        tally["seconds"] += time.perf_counter() - began
        tally.update(passed=tally["passed"] + size, judged=tally["judged"] + len(items))
        with transaction.atomic():
            store(kind.run, zip((item.pk for item in items), verdicts, strict=True))
            save(tally)
        within(0, 0)
    return tally


def store(run: Run, verdicts: Iterable[tuple[int, Verdict]]) -> None:
    Prediction.objects.bulk_create(
        (Prediction.of(run, item_id, verdict) for item_id, verdict in verdicts),
        batch_size=500,
        update_conflicts=True,
        unique_fields=["run", "item"],
        update_fields=["answer", "chances", "reason", "values"],
    )


def finish(
    kind: Kind, learnt: Any, tallies: list[Tally], progress: Progress, automatic: bool = False
) -> Result:
    """Puts the judge in use. One that nobody asked for only takes its forerunner's place."""
    run = kind.run
    run.results |= predictions_of(run).aggregate(graded=Count("answer"))
    seconds, judged = (sum(tally[name] for tally in tallies) for name in ("seconds", "judged"))
    message = kind.conclude(learnt, seconds, judged, progress)
    run.finished_at, changed = timezone.now(), ["results", "finished_at"]
    if run.task and not (automatic and run.in_use_since):
        earlier = peer.in_use_since if (peer := _peer(run)) else run.study.created_at
        run.in_use_since = earlier if automatic else run.finished_at
        changed.append("in_use_since")
    run.save(update_fields=changed)
    run.study.touch()
    url = reverse(kind.page, args=[run.study.slug, run.pk])
    return {"run": run.pk, "message": message, "url": url}


def run_inline(draft: Run, progress: Progress) -> Result:
    """All the steps, for a job that has just made new answers. It displaces no judge."""
    kind = begin(draft, progress, automatic=True)
    learnt, parts = kind.learn(progress), list(kind.parts(waiting(kind.run)))
    tallies = [judge_part(kind, learnt, part, progress) for part in parts]
    return finish(kind, learnt, tallies, progress, automatic=True)


def _peer(run: Run, **alike: str) -> Run | None:
    """The judge of the same method that was last in use."""
    alike |= {"kind": run.kind, "model": run.model, "settings__method": run.settings["method"]}
    return Run.objects.judges(run.study, run.task).filter(**alike).first()
