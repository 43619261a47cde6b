"""Where an annotator stands, and how their visit ends."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from django.db.models import Q

from annotation.crowd.money import from_cents
from annotation.crowd.pay.account import Account, account_of
from annotation.crowd.shared_links.actions import return_address
from annotation.models import Annotator, Item, Lease, Study, Submission
from annotation.queue.leasing import prospect_of

Stage = Annotator.Stage
Step = Literal["not_open", "consent", "onboarding", "work", "end"]
Outcome = Literal["completed", "no_work", "declined", "failed", "withdrawn", "left", "to_return"]
USUAL_SHARE = 50
"""The items that Prolific's reward is for, where the study sets no limit."""
ANSWERS_FOR_A_SKIP = 9


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    code: str = ""
    onward: str = ""
    """Where the crowd platform takes the code."""
    due: str = ""
    """What a bonus will pay, where Prolific's reward cannot."""
    why: str = ""
    """Why there is no work: the study is `closed`, is `empty`, or is `done` for them."""


def step_of(annotator: Annotator) -> Step:
    """The one step that is open to the annotator. Every page goes by this."""
    status = annotator.study.status
    if annotator.stage == Stage.QUALIFIED:
        # Even in a closed study, since their device may still hold votes to send.
        return "end" if annotator.finished_at else "work"
    if annotator.stage not in (Stage.NEW, Stage.CONSENTED) or status == Study.Status.CLOSED:
        return "end"
    if status == Study.Status.DRAFT:
        return "not_open"
    # Nobody reads a form and takes a test for nothing. This step lasts until there is work.
    if prospect_of(annotator) == "none":
        return "end"
    return "consent" if annotator.stage == Stage.NEW else "onboarding"


def share_of(annotator: Annotator) -> int:
    """The answers that earn the completion code."""
    on_prolific = annotator.origin == Annotator.Origin.PROLIFIC
    return annotator.study.item_limit or (USUAL_SHARE if on_prolific else 1)


def skipped_too_many(annotator: Annotator) -> bool:
    """Whether it is by their own doing if the items run out before their share is done."""
    ended = (Lease.State.SKIPPED, Lease.State.BROKEN)
    passed = annotator.leases.filter(Q(state__in=ended) | Q(last_offer=True))
    return passed.count() * ANSWERS_FOR_A_SKIP > annotator.votes_cast


def ending_of(annotator: Annotator) -> Ending:
    study = annotator.study
    outcome: Outcome
    match annotator.stage:
        case Stage.WITHDRAWN:
            return Ending("withdrawn")
        case Stage.DECLINED:
            outcome, code = "declined", study.no_consent_code
        case Stage.FAILED:
            outcome, code = "failed", study.failed_onboarding_code
        case Stage.QUALIFIED if without := _without_reward(account_of(annotator)):
            return without
        case _ if annotator.votes_cast:
            outcome, code = "completed", study.completion_code
        case _:
            outcome, code = "no_work", study.no_work_code
    onward = return_address(annotator).replace("{code}", quote(code, safe=""))
    return Ending(outcome, code, onward, why=_why_no_work(study) if outcome == "no_work" else "")


def _why_no_work(study: Study) -> str:
    if study.status == Study.Status.CLOSED:
        return "closed"
    return "done" if study.items.filter(kind=Item.Kind.ITEM).exists() else "empty"


def _without_reward(account: Account) -> Ending | None:
    """A code claims the whole reward, so none is given where that is not due or cannot come."""
    if not account.submissions or account.submissions[-1].status == Submission.APPROVED:
        return None
    due = (
        str(from_cents(account.due_cents)) if account.due_cents and not account.part_unknown else ""
    )
    if account.submissions[-1].decided:
        return Ending("left", due=due)
    return Ending("to_return", due=due) if account.excess_cents else None
