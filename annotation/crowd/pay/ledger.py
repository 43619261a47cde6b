"""What each annotator has earned, what they have been paid, and how long they worked."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import Min, Sum, Value
from django.db.models.functions import Coalesce, Least

from annotation.crowd.money import from_cents, to_cents
from annotation.models import Annotator, ProlificStudy, Study, Submission

LONGEST_ITEM = 300.0
LONGEST_ONBOARDING = 1800.0
"""Seconds. Any more is taken for a break."""


@dataclass(frozen=True)
class Entry:
    annotator: Annotator
    submissions: list[Submission]
    seconds: float
    reward_cents: int
    """From Prolific: approved, or awaiting review with no return asked for."""
    settled_cents: int
    """Bonuses, planned or sent, that pay for votes."""
    gift_cents: int

    @property
    def earned_cents(self) -> int:
        return to_cents(self.annotator.earned)

    @property
    def uncovered_cents(self) -> int:
        """Earnings that nothing on Prolific covers. Off Prolific, that is all of them."""
        return max(0, self.earned_cents - self.reward_cents - self.settled_cents)

    @property
    def owed_cents(self) -> int:
        """Nothing is owed to someone whose reward on Prolific may yet come."""
        final = all(submission.status in Submission.FINAL for submission in self.submissions)
        return self.uncovered_cents if final else 0

    @property
    def pay_cents(self) -> int:
        return self.reward_cents + self.settled_cents + self.gift_cents + self.uncovered_cents

    @property
    def hourly(self) -> Decimal | None:
        """None before a minute's work, when it would say little."""
        if self.seconds < 60 or not self.annotator.votes_cast:
            return None
        return round(from_cents(self.pay_cents) * 3600 / Decimal(self.seconds), 2)


def ledger(study: Study) -> list[Entry]:
    """An entry for everyone who came to the site. Imported annotators were paid elsewhere."""
    elsewhere = (Annotator.Origin.IMPORT, Annotator.Origin.SIMULATED)
    people = study.annotators.exclude(origin__in=elsewhere).order_by("pk")
    spent = Least(Coalesce("seconds", Value(0.0)), Value(LONGEST_ITEM))
    work = study.votes.filter(annotator__in=people).values_list("annotator")
    worked = {pk: rest for pk, *rest in work.annotate(Min("created_at"), spent=Sum(spent))}
    visits = defaultdict(list)
    for submission in study.submissions.prefetch_related("bonuses").order_by("pk"):
        visits[submission.annotator_id].append(submission)
    record = ProlificStudy.objects.filter(study=study).first()

    entries = []
    for annotator in people:
        theirs = visits[annotator.pk]
        bonuses = [bonus for submission in theirs for bonus in submission.bonuses.all()]
        entries.append(
            Entry(
                annotator,
                theirs,
                _seconds(annotator, theirs, worked.get(annotator.pk)),
                reward_cents=record.reward_cents * sum(map(_rewarded, theirs)) if record else 0,
                settled_cents=sum(bonus.cents for bonus in bonuses if bonus.for_votes),
                gift_cents=sum(bonus.cents for bonus in bonuses if not bonus.for_votes),
            )
        )
    return entries


def payment_rows(study: Study) -> list[dict[str, Any]]:
    return [
        {
            "name": entry.annotator.name,
            "pseudonym": entry.annotator.pseudonym,
            "came_by": entry.annotator.origin,
            "stage": entry.annotator.stage,
            "excluded": entry.annotator.excluded,
            "votes": entry.annotator.votes_cast,
            "minutes": round(entry.seconds / 60, 1),
            "earned": str(from_cents(entry.earned_cents)),
            "prolific_status": entry.submissions[-1].status if entry.submissions else "",
            "prolific_reward": str(from_cents(entry.reward_cents)),
            "prolific_bonuses": str(from_cents(entry.settled_cents + entry.gift_cents)),
            "to_pay": str(from_cents(entry.owed_cents)),
            "hourly": str(entry.hourly or ""),
            "currency": study.currency,
        }
        for entry in ledger(study)
    ]


def _rewarded(submission: Submission) -> bool:
    awaiting = submission.status == Submission.AWAITING and not submission.return_requested
    return awaiting or submission.status == Submission.APPROVED


def _seconds(annotator: Annotator, visits: list[Submission], work: list[Any] | None) -> float:
    """Prolific's own clock where it has one, since that is what participants go by."""
    spans = [v.completed_at - v.started_at for v in visits if v.started_at and v.completed_at]
    if spans:
        return sum(span.total_seconds() for span in spans)
    if work is None:
        return 0
    first_vote_at, voting = work
    onboarding = (first_vote_at - (annotator.consented_at or first_vote_at)).total_seconds()
    return float(voting + min(max(onboarding, 0), LONGEST_ONBOARDING))
