"""The study as Prolific last reported it, and the turn that changes to people's pay take."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from decimal import ROUND_DOWN, Decimal

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from analysis.errors import InputError
from annotation.actions.studies import change_study
from annotation.crowd.money import from_cents, rounded
from annotation.crowd.prolific.client import Json, Prolific, RefusedError
from annotation.crowd.shared_links.actions import set_entrance
from annotation.models import Entrance, ProlificStudy, Study
from annotation.models.studies import new_secret

TURN = timedelta(minutes=2)
"""Longer than a request and the wait after it. A dead process holds the turn for this long."""


def record_of(study: Study) -> ProlificStudy:
    try:
        return ProlificStudy.objects.get(study=study)
    except ProlificStudy.DoesNotExist:
        raise InputError("This study is not on Prolific.") from None


def facts_of(remote: Json) -> Json:
    codes = remote.get("completion_codes") or []
    actions = (action for code in codes for action in code.get("actions") or [])
    screen_outs = (action.get("fixed_screen_out_reward") or 0 for action in actions)
    return {
        "remote_id": remote["id"],
        "status": remote["status"],
        "places": round(remote["total_available_places"]),
        "reward_cents": round(remote["reward"]),
        "screen_out_cents": round(max(screen_outs, default=0)),
    }


@transaction.atomic
def note_facts(record: ProlificStudy, remote: Json) -> None:
    """The terms take effect here, once Prolific shows the study, by whichever call that is seen."""
    row, facts = ProlificStudy.objects.filter(pk=record.pk), facts_of(remote)
    if not row.update(**facts):
        raise InputError("The draft was discarded meanwhile.")
    record.refresh_from_db()
    if record.terms is None or record.status in ProlificStudy.NOT_YET_SHOWN:
        return
    items_each, record.terms = record.terms["items_each"], None
    row.update(terms=None)
    settings = {"item_limit": items_each, "pay_per_vote": pay_for(record.reward_cents, items_each)}
    if minutes := remote.get("estimated_completion_time"):
        settings["hourly_rate"] = hourly_for(record.reward_cents, minutes)
    change_study(record.study, None, **settings)
    set_entrance(record.study, Entrance.Kind.PROLIFIC, None, active=True)


def pay_for(reward_cents: int, items_each: int) -> Decimal:
    """The pay for a vote. Cut short, so that a whole share never comes to more than the reward."""
    return (from_cents(reward_cents) / items_each).quantize(Decimal("1e-4"), ROUND_DOWN)


def hourly_for(reward_cents: int, minutes: float) -> Decimal:
    return rounded(from_cents(reward_cents) * 60 / Decimal(minutes))


@contextmanager
def turn(study: Study, *, patient: bool = True) -> Iterator[Prolific]:
    """The lock under which submissions are fetched, decided on and paid, one step at a time.

    It is no database lock, which on SQLite would hold up every vote while Prolific thinks. Each
    request renews it first, so a process that has lost it sends nothing more.
    """
    row, holder = ProlificStudy.objects.filter(pk=record_of(study).pk), new_secret()

    def hold(condition: Q) -> int:
        return row.filter(condition).update(held_by=holder, held_until=timezone.now() + TURN)

    def renew() -> None:
        if not hold(Q(held_by=holder)):
            raise RefusedError("This step took so long that another took over. Try again.", 409)

    prolific = Prolific(patient=patient, before_request=renew)
    for _ in range(3600 if patient else 10):
        if hold(Q(held_until=None) | Q(held_until__lt=timezone.now())):
            break
        time.sleep(prolific.pause / 2)
    else:
        raise InputError("Another step is under way on Prolific. Try again when it has ended.")
    try:
        yield prolific
    finally:
        row.filter(held_by=holder).update(held_by="", held_until=None)
