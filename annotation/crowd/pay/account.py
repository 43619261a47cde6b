"""One account for each person: what they earned, were promised and were paid.

Every sum on a page, in the sheet or in a call to Prolific is read from here.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from annotation.crowd.money import from_cents, rounded, to_cents
from annotation.models import Annotator, Bonus, ProlificStudy, Study, Submission

LONGEST_ONBOARDING = 1800.0
"""Seconds. Any more is taken for a break."""
PLANNED, SENDING, PAID = Bonus.State.PLANNED, Bonus.State.SENDING, Bonus.State.PAID


@dataclass(frozen=True)
class Account:
    annotator: Annotator | None
    """None for someone who took a place on Prolific and never arrived."""
    submissions: list[Submission]
    record: ProlificStudy | None

    @property
    def votes(self) -> int:
        return self.annotator.votes_cast if self.annotator else 0

    @property
    def reward_cents(self) -> int:
        """What approving a submission of theirs pays. Prolific pays all of it or none."""
        return self.record.reward_cents if self.record and self.submissions else 0

    @cached_property
    def earned_cents(self) -> int:
        """The pay for their votes, or the reward if they did all that was asked and it is more."""
        if self.annotator is None:
            return 0
        return max(
            to_cents(self.annotator.earned),
            self.reward_cents if self.annotator.reward_promised else 0,
        )

    @property
    def rewards_paid_cents(self) -> int:
        return sum(map(self._paid_for, self.submissions))

    @property
    def bonuses_paid_cents(self) -> int:
        return self.bonus_cents(PAID) + sum(one.other_bonus_cents for one in self.submissions)

    @property
    def paid_cents(self) -> int:
        """All that Prolific is known to have paid them, gifts too."""
        return self.rewards_paid_cents + self.bonuses_paid_cents

    @cached_property
    def due_cents(self) -> int:
        """Earnings that no money has gone out for. Off Prolific, that is all of them."""
        # A bonus from elsewhere may be pay for votes, as after a restore. None is sent for them
        # before a submission is decided, so one that came earlier is a gift.
        others = sum(one.other_bonus_cents for one in self.submissions if one.decided)
        sent = self.bonus_cents(SENDING, PAID, for_votes=True)
        return max(0, self.earned_cents - self.rewards_paid_cents - sent - others)

    @property
    def excess_cents(self) -> int:
        """How much more than is due another reward would pay."""
        return max(0, self.reward_cents - self.due_cents)

    @property
    def approvable(self) -> Submission | None:
        """The submission whose reward is due. Being excluded is no ground for not paying."""
        if self.excess_cents or self.part_unknown or not self.reward_cents:
            return None
        waiting = (one for one in self.submissions if one.status == Submission.AWAITING)
        return next((one for one in waiting if not one.return_requested), None)

    @property
    def promised_cents(self) -> int:
        """On its way: a reward that waits for approval, and bonuses planned or not confirmed."""
        return (self.reward_cents if self.approvable else 0) + self.bonus_cents(PLANNED, SENDING)

    @property
    def to_pay_cents(self) -> int:
        """Nothing while a reward on Prolific may yet come, since it would pay them again."""
        return self.due_cents if all(one.decided for one in self.submissions) else 0

    @property
    def part_unknown(self) -> bool:
        """Prolific paid a part of the reward, and its API does not say how much."""
        return any(
            one.status == Submission.PARTLY and one.part_cents is None for one in self.submissions
        )

    @property
    def bonus_due_cents(self) -> int:
        """What can be sent for their votes without paying for any twice."""
        return self.to_pay_cents if self.submissions and not self.part_unknown else 0

    @property
    def cost_cents(self) -> int:
        """What has gone out to them, and what is still due. A planned gift is neither."""
        return self.paid_cents + self.bonus_cents(SENDING) + self.due_cents

    @cached_property
    def seconds(self) -> float:
        """Prolific's own clock where it timed every visit, since participants go by that."""
        spans = [
            (one.completed_at - one.started_at).total_seconds()
            for one in self.submissions
            if one.started_at and one.completed_at
        ]
        person = self.annotator
        if person is None or (spans and len(spans) == len(self.submissions)):
            return sum(spans)
        onboarding = 0.0
        if person.consented_at and person.first_item_at:
            onboarding = (person.first_item_at - person.consented_at).total_seconds()
        here = person.milliseconds_worked / 1000 + min(max(onboarding, 0), LONGEST_ONBOARDING)
        return max(here, sum(spans))

    @property
    def hourly(self) -> Decimal | None:
        """None before a minute's work, when it would say little."""
        if self.seconds < 60 or not self.votes:
            return None
        return rounded(from_cents(self.cost_cents) * 3600 / Decimal(self.seconds))

    def needs_deciding(self, submission: Submission) -> bool:
        """Whether its pay is stuck until an owner looks at it."""
        if submission.status == Submission.PARTLY:
            return submission.part_cents is None
        waiting = submission.status == Submission.AWAITING and not submission.return_requested
        return waiting and submission != self.approvable

    def bonus_cents(self, *states: str, for_votes: bool | None = None) -> int:
        return sum(
            bonus.cents
            for submission in self.submissions
            for bonus in submission.bonuses.all()
            if bonus.state in states and for_votes in (None, bonus.for_votes)
        )

    def _paid_for(self, submission: Submission) -> int:
        match submission.status:
            case Submission.APPROVED:
                return self.reward_cents
            case Submission.PARTLY:
                return submission.part_cents or 0
            case Submission.SCREENED_OUT if self.record:
                return self.record.screen_out_cents
        return 0


def accounts(study: Study, participants: Collection[str] | None = None) -> list[Account]:
    """Everyone's, or those of some Prolific ids. Imported annotators were paid elsewhere."""
    people = study.annotators.exclude(origin__in=Annotator.FROM_A_FILE).order_by("pk")
    submissions = study.submissions.prefetch_related("bonuses").order_by("pk")
    if participants is not None:
        submissions = submissions.filter(participant__in=participants)
        people = people.filter(pk__in=submissions.values("annotator"))
    record = ProlificStudy.objects.filter(study=study).first()

    # By participant, since one of their submissions may have led here and another not.
    visits = defaultdict(list)
    for submission in submissions:
        visits[submission.participant].append(submission)
    arrived = {one.annotator_id: one.participant for one in submissions if one.annotator_id}
    known = [Account(one, visits.pop(arrived.get(one.pk, ""), []), record) for one in people]
    return known + [Account(None, theirs, record) for theirs in visits.values()]


def account_of(annotator: Annotator) -> Account:
    ids = list(annotator.submissions.values_list("participant", flat=True))
    return accounts(annotator.study, ids)[0] if ids else Account(annotator, [], None)


def is_settled(study: Study) -> bool:
    """Whether Prolific has stopped sending people, and nobody there waits for money."""
    record = ProlificStudy.objects.filter(study=study).first()
    if record is None:
        return True
    # What is a draft here is live there, if the answer to publishing it was lost.
    may_recruit = (*ProlificStudy.NOT_YET_SHOWN, *ProlificStudy.RECRUITING)
    return record.status not in may_recruit and not any(
        account.due_cents
        or account.promised_cents
        or not all(one.decided for one in account.submissions)
        for account in accounts(study)
        if account.submissions
    )
