"""The payment sheet: the accounts as rows."""

from typing import Any

from annotation.crowd.money import from_cents
from annotation.crowd.pay.account import Account, accounts
from annotation.models import Annotator, Study

PART_UNKNOWN = "Take from to_pay the part of the reward that Prolific paid."


def payment_rows(study: Study) -> list[dict[str, Any]]:
    """Someone who never arrived has a row only if money goes to them."""
    return [
        _row(account, study)
        for account in accounts(study)
        if account.annotator or account.cost_cents or account.promised_cents
    ]


def _row(account: Account, study: Study) -> dict[str, Any]:
    person = account.annotator
    return {
        "name": person.name if person else account.submissions[0].participant,
        "pseudonym": person.pseudonym if person else "",
        "came_by": person.origin if person else Annotator.Origin.PROLIFIC.value,
        "stage": person.stage if person else "never_arrived",
        "excluded": bool(person and person.excluded),
        "votes": account.votes,
        "minutes": round(account.seconds / 60, 1),
        "earned": str(from_cents(account.earned_cents)),
        "prolific_status": account.submissions[-1].status if account.submissions else "",
        "prolific_reward": str(from_cents(account.rewards_paid_cents)),
        "prolific_bonuses": str(from_cents(account.bonuses_paid_cents)),
        "to_pay": str(from_cents(account.to_pay_cents)),
        "hourly": str(account.hourly or ""),
        "currency": study.currency,
        "paid": str(from_cents(account.paid_cents)),
        "promised": str(from_cents(account.promised_cents)),
        "note": PART_UNKNOWN if account.part_unknown else "",
    }
