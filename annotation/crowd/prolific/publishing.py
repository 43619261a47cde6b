"""Putting a study on Prolific: what it will cost, publishing it, pausing and stopping it."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Count

from analysis.errors import InputError
from annotation.actions.log import log
from annotation.actions.studies import change_study
from annotation.crowd.entrances.actions import link_of, set_entrance
from annotation.crowd.money import from_cents, to_cents
from annotation.crowd.prolific.client import Json, Prolific
from annotation.models import Entrance, Item, ProlificStudy, Study
from annotation.queue.recount import first_slots

MAX_PLACES = 100_000
REMOTE_ID = re.compile(r"[A-Za-z0-9]{1,64}")
TRANSITIONS = {
    "pause": ("PAUSE", ("ACTIVE",)),
    "start": ("START", ("PAUSED",)),
    "stop": ("STOP", ("ACTIVE", "PAUSED")),
}


@dataclass(frozen=True)
class Offer:
    """What participants are offered."""

    places: int
    items_each: int
    minutes: int
    reward_cents: int
    description: str

    @property
    def hourly(self) -> Decimal:
        return round(from_cents(self.reward_cents) * 60 / self.minutes, 2)


def may_spend(user: User) -> bool:
    """The token is the whole site's, with all its owner's rights: owning a study is not enough."""
    return user.has_perm("annotation.add_prolificstudy")


def require_spender(user: User | None) -> None:
    if user and not may_spend(user):
        raise PermissionDenied("Ask the site’s admin to let you spend on Prolific.")


def check_ready(study: Study, site: str) -> None:
    """Raises InputError if people who were paid to come could not work."""
    if study.status != Study.Status.OPEN:
        raise InputError("Open the study first, or participants will arrive to find it shut.")
    if study.phase != "main":
        raise InputError("The study is in its pilot phase. Start the main phase from its overview.")
    if not study.items.filter(open_slots__gt=0).exists():
        raise InputError("No item wants a vote, so there would be nothing to do.")
    if urlsplit(site).hostname in ("localhost", "127.0.0.1", "::1"):
        raise InputError(f"Participants cannot reach {site}. Set SAYSO_URL to a public address.")
    if len({code["code"] for code in _codes(study)}) < len(_codes(study)):
        raise InputError("The study’s four codes must differ. Change them in its settings.")


def publish(study: Study, offer: Offer, agreed_cents: int, site: str, user: User | None) -> None:
    """Safe to run again after any failure: only the draft that is on record is ever published."""
    prolific = Prolific()
    record = ProlificStudy.objects.filter(study=study).first()
    if record and record.status != "UNPUBLISHED":
        return
    check_ready(study, site)
    _check_cost(prolific.cost(offer.reward_cents, offer.places), agreed_cents)
    if record is None:
        link = link_of(set_entrance(study, Entrance.Kind.PROLIFIC, user, active=True), site)
        draft = prolific.create_study(_draft(study, offer, link))
        record, _ = ProlificStudy.objects.get_or_create(study=study, defaults=_facts(draft))
    if (record.places, record.reward_cents) != (offer.places, offer.reward_cents):
        raise InputError("A draft with other terms is on record. Discard it, and start again.")
    each = (from_cents(offer.reward_cents) / offer.items_each).quantize(Decimal("1e-4"), ROUND_DOWN)
    change_study(
        study, user, item_limit=offer.items_each, pay_per_vote=each, hourly_rate=offer.hourly
    )
    note_facts(record, prolific.transition(record.remote_id, "PUBLISH", "UNPUBLISHED"))
    log(study, user, f"published the study on Prolific for {from_cents(agreed_cents)}")


def connect(study: Study, remote_id: str, user: User | None) -> None:
    """Follow a study that was made on Prolific's own site."""
    if not REMOTE_ID.fullmatch(remote_id):
        raise InputError("A Prolific study’s id has only letters and digits.")
    if ProlificStudy.objects.filter(study=study).exists():
        raise InputError("This study is on Prolific already.")
    if ProlificStudy.objects.filter(remote_id=remote_id).exists():
        raise InputError("That Prolific study belongs to another study here.")
    ProlificStudy.objects.create(study=study, **_facts(Prolific(patient=False).study(remote_id)))
    set_entrance(study, Entrance.Kind.PROLIFIC, user, active=True)
    log(study, user, f"connected the Prolific study {remote_id}")


def discard_draft(study: Study, user: User | None) -> None:
    """Forget a draft that could not be published, as for lack of funds."""
    record = record_of(study)
    note_facts(record, Prolific(patient=False).study(record.remote_id))
    if record.status != "UNPUBLISHED":
        raise InputError("It has been published, so it cannot be discarded.")
    record.delete()
    log(study, user, "discarded the Prolific draft")


def transition(study: Study, action: str, user: User | None) -> None:
    """`action` is pause, start or stop. People who are inside can finish."""
    if action not in TRANSITIONS:
        raise InputError(f"action must be pause, start or stop, not {action!r:.40}.")
    record, prolific = record_of(study), Prolific(patient=False)
    name, starts = TRANSITIONS[action]
    note_facts(record, prolific.study(record.remote_id))
    if record.status in starts:
        note_facts(record, prolific.transition(record.remote_id, name, record.status))
        log(study, user, f"told Prolific to {action} the study")


def cost_of_places(study: Study, places: int) -> int:
    """In cents: what it costs to raise the study's places to this total."""
    record = record_of(study)
    if not record.places < places <= MAX_PLACES:
        raise InputError(f"The places must rise from {record.places:,}, to at most {MAX_PLACES:,}.")
    return Prolific(patient=False).cost(record.reward_cents, places - record.places)


def raise_places(study: Study, places: int, agreed_cents: int, user: User | None) -> None:
    record = record_of(study)
    if places == record.places:
        return
    _check_cost(cost_of_places(study, places), agreed_cents)
    note_facts(record, Prolific(patient=False).set_places(record.remote_id, places))
    log(study, user, f"raised the places on Prolific to {places} for {from_cents(agreed_cents)}")


def places_needed(study: Study, items_each: int) -> int:
    """Started items go out first, so people work through the same ones in teams.

    A third vote that is asked only on a split counts once that split has happened.
    """
    wanting = study.items.filter(status=Item.Status.OPEN, target__gt=0)
    gaps: Counter[int] = Counter()
    tallies = wanting.values_list("target", "counted").annotate(Count("pk")).order_by()
    for target, counted, items in tallies:
        gaps[max(first_slots(study, target) - counted, 1)] += items
    return sum(
        math.ceil(sum(items for gap, items in gaps.items() if gap > vote) / items_each)
        for vote in range(max(gaps, default=0))
    )


def _check_cost(cost: int, agreed_cents: int) -> None:
    if cost != agreed_cents:
        raise InputError(
            f"Prolific now asks {from_cents(cost)}, not the {from_cents(agreed_cents)} that you "
            "confirmed. Nothing was spent."
        )


def record_of(study: Study) -> ProlificStudy:
    try:
        return ProlificStudy.objects.get(study=study)
    except ProlificStudy.DoesNotExist:
        raise InputError("This study is not on Prolific.") from None


def note_facts(record: ProlificStudy, remote: Json) -> None:
    facts = _facts(remote)
    for name, value in facts.items():
        setattr(record, name, value)
    record.save(update_fields=list(facts))


def offer_from(values: Json) -> Offer:
    """From a form's or a call's values, which give the reward in dollars or pounds."""
    names = ("places", "items_each", "minutes", "description")
    return Offer(**{name: values[name] for name in names}, reward_cents=to_cents(values["reward"]))


def _facts(remote: Json) -> Json:
    return {
        "remote_id": remote["id"],
        "status": remote["status"],
        "places": remote["total_available_places"],
        "reward_cents": round(remote["reward"]),
    }


def _draft(study: Study, offer: Offer, link: str) -> Json:
    minutes = offer.minutes
    draft = {
        "name": study.name,
        "internal_name": study.slug,
        "description": offer.description,
        "external_study_url": link,
        "prolific_id_option": "url_parameters",
        "total_available_places": offer.places,
        "estimated_completion_time": minutes,
        "maximum_allowed_time": math.ceil(2 + 2 * minutes + 2 * math.sqrt(minutes)) + minutes,
        "reward": offer.reward_cents,
        "completion_codes": _codes(study),
    }
    if study.content_warning:
        draft |= {
            "content_warnings": ["sensitive"],
            "content_warning_details": study.content_warning,
        }
    return draft


def _codes(study: Study) -> list[Json]:
    """Prolific allows no rejection for failing a comprehension check, so that asks for a return."""
    review = {"action": "MANUALLY_REVIEW"}

    def ask_return(reason: str) -> Json:
        return {"action": "REQUEST_RETURN", "return_reason": reason}

    codes = (
        (study.completion_code, "COMPLETED", review),
        (study.no_work_code, "OTHER", review),
        (study.no_consent_code, "NO_CONSENT", ask_return("Did not consent")),
        (study.failed_onboarding_code, "OTHER", ask_return("Missed the comprehension check twice")),
    )
    return [{"code": code, "code_type": kind, "actions": [action]} for code, kind, action in codes]
