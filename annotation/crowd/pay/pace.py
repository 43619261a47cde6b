"""How a study is going just now."""

from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from statistics import median

from django.db.models import Count, Min
from django.utils import timezone

from annotation.crowd.money import from_cents, rounded
from annotation.crowd.pay.account import Account, accounts
from annotation.crowd.pay.forecast import cents_to_finish
from annotation.models import Annotator, Study
from annotation.queue.progress import StudyProgress, study_progress

RECENT = timedelta(minutes=10)
PRESENT = timedelta(minutes=3)


@dataclass(frozen=True)
class Pace:
    progress: StudyProgress
    votes_per_minute: float
    seconds_left: int | None
    working: list[Account]
    spend: Decimal
    """All that annotators have earned or been given, without a platform's fees."""
    paid: Decimal
    """The part of it that Prolific has paid."""
    cost_to_finish: Decimal
    hourly: Decimal | None
    """The median of annotators' real hourly pay."""
    underpaid: bool


def pace_of(study: Study) -> Pace:
    now, progress, everyone = timezone.now(), study_progress(study), accounts(study)
    recent = study.votes.filter(
        updated_at__gt=now - RECENT, created_at__gt=now - RECENT, guidelines_version__isnull=False
    ).aggregate(votes=Count("pk"), first=Min("created_at"))
    # A study that has only just started is measured over the time that it has run.
    span = max(60, (now - recent["first"]).total_seconds()) if recent["votes"] else 60
    per_second = recent["votes"] / span
    paid = [account for account in everyone if account.cost_cents]
    rates = [account.hourly for account in paid if account.hourly is not None]
    hourly = rounded(median(rates)) if rates else None
    return Pace(
        progress=progress,
        votes_per_minute=60 * per_second,
        seconds_left=round(progress.votes_left / per_second) if per_second else None,
        working=[one for one in everyone if one.annotator and _is_working(one.annotator)],
        spend=from_cents(sum(account.cost_cents for account in everyone)),
        paid=from_cents(sum(account.paid_cents for account in everyone)),
        cost_to_finish=from_cents(cents_to_finish(study)),
        hourly=hourly,
        underpaid=hourly is not None and hourly < study.hourly_rate,
    )


def typical_seconds(study: Study) -> float | None:
    """The median time of the latest votes."""
    timed = study.votes.exclude(seconds=None).order_by("-updated_at")[:1000]
    seconds = [one for one in timed.values_list("seconds", flat=True) if one is not None]
    return median(seconds) if seconds else None


def _is_working(annotator: Annotator) -> bool:
    seen = annotator.last_seen_at
    return seen is not None and seen > timezone.now() - PRESENT and not annotator.finished_at
