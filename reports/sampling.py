"""Draws the random sample that people judge, and plans its size."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Count, Max, Min

from analysis.errors import InputError
from analysis.planning import Assumptions, plan
from annotation.actions.log import log
from annotation.models import Item, Sample, Study
from annotation.queue.targets import ask_for_none, ask_for_votes, lock_in_order
from models_app.models.runs import Run
from reports.models import Report

USUAL_SECONDS, USUAL_HOURLY_PAY, USUAL_SPLIT_SHARE = 15.0, 12.0, 0.4
OWN_BITS = 2**22 - 1
"""The part of an item's rank that orders it within its cluster."""


def draw_sample(
    study: Study, questions: int, user: User | None = None, planned: Mapping[str, Any] | None = None
) -> Sample:
    """Asks people about the items of so many clusters and no others, so the study stops there.

    Whole clusters are drawn, so that bots are judged on the same questions. They are the first
    in the study's seeded order, so a larger sample holds a smaller one. An item outside the
    sample keeps any votes that it has.
    """
    items = study.items.filter(kind=Item.Kind.ITEM)
    whole = items.aggregate(
        items=Count("pk"), last=Max("pk"), questions=Count("cluster", distinct=True)
    )
    if not whole["items"]:
        raise InputError("There are no items to draw from. Import some, or have a bot answer.")
    if not 1 <= questions <= whole["questions"]:
        raise InputError(
            f"The sample must have from 1 to {whole['questions']:,} questions, not {questions:,}."
        )
    items = items.filter(pk__lte=whole["last"])
    firsts = items.values("cluster").annotate(first=Min("pk")).values("first")
    chosen = Item.objects.filter(pk__in=firsts).order_by("rank").values("cluster")[:questions]

    with transaction.atomic():
        sample = Sample.objects.create(
            study=study,
            method=Sample.Method.RANDOM,
            seed=study.seed,
            size=0,
            population=whole["items"],
            last_item_id=whole["last"],
            details={"questions": questions, "plan": planned, "runs": _runs(study, whole["items"])},
        )
        lock_in_order(items)
        _line_up_clusters(sample)
        items.exclude(sample=None).update(sample=None)
        sample.size = items.filter(cluster__in=chosen).update(sample=sample)
        sample.save(update_fields=["size"])
        outside = items.filter(sample=None, target__gt=0, counted=0)
        ask_for_none(study, outside.exclude(votes__phase=study.phase))
        ask_for_votes(study, items.filter(sample=sample, target=0))
        log(study, user, f"drew a random sample of {sample.size:,} of {sample.population:,} items")
    return sample


def _line_up_clusters(sample: Sample) -> None:
    """Moves every item to its cluster's place in the order, which is that of its first item.

    The sample is then a start of the order, and so is whatever the queue has served of it. Else
    the item that won a cluster its place would be served long before the others. The least of a
    cluster's ranks would favour large clusters.
    """
    with connection.cursor() as cursor:
        cursor.execute(
            """UPDATE annotation_item SET rank = lined.place + (rank & %s)
               FROM (SELECT id,
                            FIRST_VALUE(rank) OVER (PARTITION BY cluster ORDER BY id) & %s AS place
                     FROM annotation_item
                     WHERE study_id = %s AND kind IN ('item', 'set_aside') AND id <= %s) lined
               WHERE lined.id = annotation_item.id AND lined.place <> (rank & %s)""",
            [OWN_BITS, ~OWN_BITS, sample.study_id, sample.last_item_id, ~OWN_BITS],
        )


def _runs(study: Study, items: int) -> dict[str, int]:
    """The judge in use, where it has been through every item."""
    run = Run.objects.in_use(study)
    whole = run and run.predictions.filter(item__kind=Item.Kind.ITEM).count() >= items
    return {run.kind: run.pk} if run and whole else {}


def usual_assumptions(study: Study, report: Report) -> dict[str, float]:
    """What the study's settings and its votes so far suggest, under the planner's names."""
    known = report.figures["precision"]
    seconds = known["seconds_per_vote"] or USUAL_SECONDS
    hourly = float(study.pay_per_vote) * 3600 / seconds or float(study.hourly_rate)
    return {
        "rate": known["rate"],
        "explained": known["explained"],
        "seconds_per_vote": seconds,
        "hourly_pay": hourly or USUAL_HOURLY_PAY,
        "fee": 0.0,
    }


def plan_study(study: Study, report: Report, margin: float, **given: float) -> dict[str, Any]:
    """The plan for an interval of ± `margin`, with the assumptions that it rests on."""
    known, items = report.figures["precision"], report.figures["counts"]["items"]
    if not 0.001 <= margin <= 0.5:
        raise InputError("The margin must be from 0.001 to 0.5, such as 0.03 for ±3 points.")
    if not items:
        raise InputError("There are no items to plan for. Import some, or have a bot answer.")
    votes = float(study.votes_per_item)
    if study.third_vote_on_split:
        votes = 2 + (USUAL_SPLIT_SHARE if known["split_share"] is None else known["split_share"])
    if study.items.filter(kind=Item.Kind.CHECK).exists():
        votes /= 1 - study.check_share
    assumed = Assumptions(
        known["questions"],
        items / known["questions"],
        votes_per_item=votes,
        **(usual_assumptions(study, report) | given),
    )
    return asdict(plan(margin, assumed)) | {
        "wanted": margin,
        "currency": study.currency,
        "assumptions": asdict(assumed),
    }
