"""Approving submissions and asking for returns, each by the person's account at that moment."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib.auth.models import User

from analysis.errors import InputError
from analysis.progress import Progress, silent
from analysis.words import counted
from annotation.actions.log import log
from annotation.crowd.money import from_cents
from annotation.crowd.pay.account import Account, accounts
from annotation.crowd.prolific.client import NoAnswerError, Prolific, RefusedError
from annotation.crowd.prolific.record import record_of, turn
from annotation.crowd.prolific.submissions import follow, fresh_accounts
from annotation.models import Study, Submission


@dataclass(frozen=True)
class Waiver:
    """What the user was told of a submission, and approves it in spite of."""

    extra_cents: int = 0
    """How much more than is due the reward may pay a person."""
    despite_return: bool = False


def approvable(study: Study) -> list[Submission]:
    return [account.approvable for account in accounts(study) if account.approvable]


def approve(
    study: Study, ids: Iterable[int], waiver: Waiver, user: User | None, progress: Progress = silent
) -> tuple[int, list[str]]:
    """Returns how many are now approved, and why each of the others is not.

    Approving pays the reward. Prolific does that once, however often it is asked.
    """
    chosen = list(study.submissions.filter(pk__in=list(ids)).order_by("pk"))
    sent, left_out = 0, []
    try:
        with turn(study) as prolific:
            follow(study, prolific)
            for done, submission in enumerate(chosen):
                progress(done, len(chosen), "Approving")
                try:
                    account = _fresh(submission, prolific)
                    if submission.status == Submission.APPROVED:
                        continue
                    if objection := _objection(submission, account, waiver):
                        left_out.append(f"{submission.participant} {objection}")
                        continue
                    prolific.approve(submission.remote_id)
                except RefusedError as error:
                    if error.status not in (400, 404):
                        raise
                    left_out.append(f"{submission.participant}: {error}")
                else:
                    sent += 1
                    submission.status = Submission.APPROVED
                    submission.save(update_fields=["status"])
    finally:
        if sent:
            log(study, user, f"approved {counted(sent, 'Prolific submission')}")
    return len(chosen) - len(left_out), left_out


def request_return(submission: Submission, reason: str, user: User | None) -> None:
    """Messages the participant, once. It is on record only if Prolific has it."""
    if not reason.strip():
        raise InputError("Give the participant a reason.")
    with turn(submission.study, patient=False) as prolific:
        _fresh(submission, prolific)
        if submission.return_requested:
            return
        if submission.decided:
            raise InputError(f"This submission is {submission.status.lower()} already.")
        try:
            prolific.request_return(submission.remote_id, reason.strip())
        except NoAnswerError as error:
            _fresh(submission, prolific)
            if not submission.return_requested:
                raise InputError(f"{error} The participant was not asked. Try again.") from None
        submission.return_requested = True
        submission.save(update_fields=["return_requested"])
    log(submission.study, user, f"asked for the return of submission {submission.remote_id}")


def note_part_paid(submission: Submission, cents: int, user: User | None) -> None:
    """A person's word on how much a partial approval paid, which Prolific's API does not give."""
    reward = record_of(submission.study).reward_cents
    if submission.status != Submission.PARTLY:
        raise InputError("This submission is not partially approved.")
    if not 0 < cents < reward:
        raise InputError(f"A part of the reward is over 0 and under {from_cents(reward)}.")
    submission.part_cents = cents
    submission.save(update_fields=["part_cents"])
    said = f"noted that submission {submission.remote_id} was paid {from_cents(cents)}"
    log(submission.study, user, said)


def _fresh(submission: Submission, prolific: Prolific) -> Account:
    found = fresh_accounts(submission.study, prolific, [submission.participant])
    submission.refresh_from_db(fields=["status", "return_requested"])
    return found[submission.participant]


def _objection(submission: Submission, account: Account, waiver: Waiver) -> str:
    if submission.status != Submission.AWAITING:
        return f"is {submission.status.lower()} on Prolific."
    if submission.return_requested and not waiver.despite_return:
        return "was asked for a return."
    if account.part_unknown:
        return "was paid a part of a reward. Say how much first."
    if account.excess_cents > waiver.extra_cents:
        due, reward = from_cents(account.due_cents), from_cents(account.reward_cents)
        return f"is due {due}, which is less than the reward of {reward}."
    return ""
