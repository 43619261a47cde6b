"""The steps of running any judge. Each can be taken again after a crash."""

import time
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any, Literal

from django.db import transaction
from django.db.models import Count, Min
from django.urls import reverse
from django.utils import timezone

from analysis.progress import Progress, part_of
from annotation.files.writing import batched
from jobs.registry import Result
from models_app.judges.protocol import Verdict
from models_app.judges.site.items import predictions_of, same_run, waiting
from models_app.judges.site.kinds import Kind, kind_of
from models_app.models import Prediction, Run

How = Literal["asked", "trial", "automatic"]
"""Why a judge runs. A trial is on the labelled items alone. Nobody asks for an automatic run."""
Tally = dict[str, Any]
"""How far a part is: the items `passed`, those of them `judged`, and the `seconds` those took."""


def begin(draft: Run, progress: Progress, how: How) -> Kind:
    """Carries on the study's run of this same judge, if it has one, so that nothing is asked twice.

    One that learns from votes learns afresh, unless it only takes in late items.
    """
    progress(0, 0, "Loading the judge")
    kind_of(draft).check(progress)
    run = (how == "automatic" and _peer(draft, revision=draft.revision)) or same_run(draft)
    if run is None:
        draft.save()
    return kind_of(run or draft)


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

    def next_steps(size: int) -> Progress:
        return part_of(progress, tally["passed"], size, len(part), kind.stage)

    judge = kind.load(learnt, part, next_steps(0))
    for ids in batched(part[tally["passed"] :], kind.sizes[1]):
        items, size = list(waiting(kind.run).filter(pk__in=ids)), len(ids)
        began = time.perf_counter()
        verdicts = judge.judge([kind.read(item) for item in items], next_steps(size))
        tally["seconds"] += time.perf_counter() - began
        tally.update(passed=tally["passed"] + size, judged=tally["judged"] + len(items))
        with transaction.atomic():
            store(kind.run, zip((item.pk for item in items), verdicts, strict=True))
            save(tally)
        progress(tally["passed"], len(part), kind.stage)
    return tally


def store(run: Run, verdicts: Iterable[tuple[int, Verdict]]) -> None:
    Prediction.objects.bulk_create(
        (Prediction.of(run, item_id, verdict) for item_id, verdict in verdicts),
        batch_size=500,
        update_conflicts=True,
        unique_fields=["run", "item"],
        update_fields=["answer", "chances", "reason", "values"],
    )


def finish(kind: Kind, learnt: Any, tallies: list[Tally], progress: Progress, how: How) -> Result:
    run = kind.run
    run.results |= predictions_of(run).aggregate(graded=Count("answer"))
    seconds, judged = (sum(tally[name] for tally in tallies) for name in ("seconds", "judged"))
    message = kind.conclude(learnt, seconds, judged, progress)
    run.finished_at = timezone.now()
    run.save(update_fields=["results", "finished_at"])
    if run.task:
        _list(run, how)
    run.study.touch()
    url = reverse(kind.page, args=[run.study.slug, run.pk])
    return {"run": run.pk, "message": message, "url": url}


def _list(run: Run, how: How) -> None:
    """A judge that somebody asked for goes into use, if it gave any verdict. An automatic one
    takes its forerunner's place. Any other stands last."""
    stored = Run.objects.filter(pk=run.pk)
    if how == "asked" and run.results["graded"]:
        stored.update(in_use_since=run.finished_at)
    elif how == "automatic" and (peer := _peer(run)):
        stored.filter(in_use_since=None).update(in_use_since=peer.in_use_since)
    else:
        others = Run.objects.judges(run.study, run.task).aggregate(first=Min("in_use_since"))
        since = (others["first"] or run.study.created_at) - timedelta(seconds=1)
        stored.filter(in_use_since=None).update(in_use_since=since)


def run_inline(draft: Run, progress: Progress) -> Result:
    """All the steps, for a job that has just made new answers. It displaces no judge."""
    kind = begin(draft, progress, "automatic")
    learnt, parts = kind.learn(progress), list(kind.parts(kind.missing()))
    tallies = [judge_part(kind, learnt, part, progress) for part in parts]
    return finish(kind, learnt, tallies, progress, "automatic")


def _peer(run: Run, **alike: str) -> Run | None:
    """The judge of the same method that was last in use."""
    alike |= {"kind": run.kind, "model": run.model, "settings__method": run.settings["method"]}
    return Run.objects.judges(run.study, run.task).filter(**alike).first()
