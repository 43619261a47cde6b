"""Amounts of money. Prolific counts in cents, except in the list of bonuses that it is sent."""

from decimal import ROUND_HALF_UP, Decimal


def to_cents(amount: Decimal) -> int:
    """The one rounding rule: half a cent goes up. A person's total is rounded, never a vote."""
    return int((amount * 100).to_integral_value(ROUND_HALF_UP))


def from_cents(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)


def rounded(amount: Decimal) -> Decimal:
    return from_cents(to_cents(amount))
