"""What the Prolific pages show of a study: its submissions, its bonuses, the places it needs."""

import math
from decimal import Decimal
from typing import Any

from django.db.models import Count, Sum
from django.http import HttpRequest

from annotation.crowd.money import from_cents, rounded
from annotation.crowd.pay.account import accounts
from annotation.crowd.pay.forecast import even_share, forecast, places_needed
from annotation.crowd.pay.pace import typical_seconds
from annotation.crowd.prolific import bonuses, work
from annotation.crowd.prolific.forms import GiftForm
from annotation.journey.steps import USUAL_SHARE
from annotation.models import Annotator, Bonus, ProlificStudy, Study, Submission
from annotation.pages.helpers import page_of
from annotation.pages.older import Facts
from annotation.queue.progress import study_progress

ONBOARDING_MINUTES = 6


def running(request: HttpRequest, study: Study, record: ProlificStudy) -> dict[str, Any]:
    by_state = bonuses.bonuses_of(study).order_by().values("state")
    totals = {row["state"]: row for row in by_state.annotate(n=Count("pk"), sum=Sum("cents"))}
    people = {one.submissions[0].participant: one for one in accounts(study) if one.submissions}
    owed = bonuses.unplanned(people.values())
    approvable = [account.approvable for account in people.values() if account.approvable]
    rows = [(one, account) for account in people.values() for one in account.submissions]
    rows.sort(key=lambda row: (row[1].needs_deciding(row[0]), row[0].pk), reverse=True)
    page = page_of(request, rows)
    return {
        "counts": study.submissions.values("status").annotate(n=Count("pk")).order_by("-n"),
        "page": page,
        "rows": [(one, account, part_facts(one)) for one, account in page],
        "study_facts": study_facts(record),
        "bonus_facts": bonus_facts(study),
        "to_decide": sum(account.needs_deciding(one) for one, account in rows),
        "approvable": approvable,
        "approvable_cents": len(approvable) * record.reward_cents,
        "owed": len(owed),
        "waiting": any(one.due_cents and not one.approvable for one in people.values()),
        "owed_cents": sum(bonus.cents for bonus in owed),
        "bonuses": totals,
        "unsettled": bonuses.bonuses_of(study).exclude(state=Bonus.State.PAID)[:200],
        "votes_left": study_progress(study).votes_left,
        "lacking": places_lacking(study, record),
        "gift_form": GiftForm(),
        "following": work.follow_jobs(study).first(),
    }


def study_facts(record: ProlificStudy) -> Facts:
    return {"The study on Prolific": record.remote_id, "Its status": record.status.lower()}


def bonus_facts(study: Study) -> Facts:
    unsettled = bonuses.bonuses_of(study).exclude(state=Bonus.State.PAID)
    return {"The list of bonuses": list(unsettled.values_list("pk", "state", "payment_id"))}


def part_facts(submission: Submission) -> Facts:
    return {"The part that was paid": from_cents(submission.part_cents or 0)}


def places_lacking(study: Study, record: ProlificStudy) -> int:
    """The people that the study's open items take, beyond those at work or yet to come."""
    recruits = study.annotators.filter(origin=Annotator.Origin.PROLIFIC)
    ahead = forecast(study, study.item_limit or USUAL_SHARE, recruits)
    kept = (Submission.AWAITING, Submission.APPROVED, Submission.PARTLY)
    used = study.submissions.filter(status__in=kept).count()
    return max(0, ahead.newcomers.total() - max(0, record.places - used - len(ahead.present)))


def suggested(study: Study) -> dict[str, Any]:
    """Terms that would finish the study, at the pace of its votes so far."""
    each = study.item_limit or even_share(study, USUAL_SHARE)
    minutes = ONBOARDING_MINUTES + math.ceil(each * (typical_seconds(study) or 15) / 60)
    return {
        "places": places_needed(study, each),
        "items_each": each,
        "minutes": minutes,
        "reward": rounded((study.hourly_rate or Decimal(12)) * minutes / 60),
        "description": study.description or study.task_type.summary,
    }
