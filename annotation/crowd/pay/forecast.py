"""The people and the paid votes that it takes to finish a study, hidden checks included."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, QuerySet
from django.utils import timezone

from annotation.crowd.money import to_cents
from annotation.models import Annotator, Item, Lease, ProlificStudy, Study, Vote
from annotation.queue.leasing import checks_in_batch
from annotation.queue.recount import first_slots


@dataclass(frozen=True)
class Forecast:
    present: dict[Annotator, int]
    """The votes yet to come from each person who is at work."""
    newcomers: Counter[int]
    """How many more people it takes, by their number of votes."""


def forecast(study: Study, limit: int | None, people: QuerySet[Annotator]) -> Forecast:
    """Those of `people` who are at work go on to the `limit`, and others do the rest.

    Started items go out first, so people work through the same ones in teams.
    """
    since = timezone.now() - timedelta(minutes=study.lease_minutes)
    at_work = people.filter(last_seen_at__gt=since, finished_at=None, excluded=False)
    held = study.leases.filter(state=Lease.State.HELD, annotator__in=at_work)
    voted = study.votes.filter(phase=study.phase, annotator__in=at_work)
    gaps, pool, in_hand = _gaps(study, held), _checks(study), _tally(held)
    met = _tally(held.filter(item__open_slots__gt=0)) + _tally(voted.filter(item__open_slots__gt=0))

    present = {}
    for person in at_work:
        done, new_to_them = person.votes_cast + in_hand[person.pk], gaps.total() - met[person.pk]
        items, checks = _share(study, new_to_them, limit, pool, done, person.checks_given)
        gaps = _after_votes(gaps, items, met[person.pk])
        present[person] = in_hand[person.pk] + items + checks

    newcomers: Counter[int] = Counter()
    rounds = (
        sum(items for gap, items in gaps.items() if gap > vote)
        for vote in range(max(gaps, default=0))
    )
    for size, times in Counter(rounds).items():
        items, checks = _share(study, size, limit, pool)
        full, rest = divmod(size, max(items, 1))
        newcomers[items + checks] += full * times
        if rest:
            newcomers[sum(_share(study, rest, limit, pool))] += times
    return Forecast(present, newcomers)


def places_needed(study: Study, items_each: int) -> int:
    """For a crowd that is to finish the study by itself."""
    return forecast(study, items_each, study.annotators.none()).newcomers.total()


def cents_to_finish(study: Study) -> int:
    """On Prolific a place costs the whole reward, even for whoever gets the last few items."""
    ahead, pay = forecast(study, study.item_limit, study.annotators.all()), study.pay_per_vote
    shown = ProlificStudy.objects.exclude(status__in=ProlificStudy.NOT_YET_SHOWN)
    record = shown.filter(study=study).first()
    reward = record.reward_cents if record else 0
    cents = sum(n * max(to_cents(votes * pay), reward) for votes, n in ahead.newcomers.items())
    for person, votes in ahead.present.items():
        least = reward if person.origin == Annotator.Origin.PROLIFIC else 0
        then = to_cents((person.votes_cast + votes) * pay + person.kept)
        cents += max(then, least) - max(to_cents(person.earned), least * person.reward_promised)
    return cents


def even_share(study: Study, most: int) -> int:
    """A limit, checks included, that splits the open items evenly among people."""
    wanted, pool = max(1, _wanting(study).count()), _checks(study)
    items = limit = math.ceil(wanted / math.ceil(wanted / most))
    while limit < 2 * most and _share(study, items, limit, pool)[0] < items:
        limit += 1
    return limit


def _share(
    study: Study, wanted: int, limit: int | None, pool: int, done: int = 0, given: int = 0
) -> tuple[int, int]:
    """The items and checks that the queue gives one person, after `done` with `given` checks."""
    room = math.inf if limit is None else limit - done
    items = checks = 0
    while items < wanted and (left := room - items - checks) > 0:
        if given + checks >= pool or not study.check_share:
            return int(min(wanted, items + left)), checks
        size = int(min(study.batch_size, left))
        due = checks_in_batch(study, done + items + checks, given + checks, size)
        due = min(due, pool - given - checks)
        items, checks = min(wanted, items + size - due), checks + due
    return items, checks


def _gaps(study: Study, held: QuerySet[Lease]) -> Counter[int]:
    """The open items, by how many votes they want beyond those `held`.

    A third vote that is asked only on a split counts once that split has happened.
    """

    def gap(target: int, counted: int) -> int:
        return max(first_slots(study, target) - counted, 1)

    gaps: Counter[int] = Counter()
    tallies = _wanting(study).values_list("target", "counted").annotate(Count("pk")).order_by()
    for target, counted, items in tallies:
        gaps[gap(target, counted)] += items
    leased = held.filter(item__kind=Item.Kind.ITEM, item__status=Item.Status.OPEN)
    by_item = leased.values_list("item", "item__target", "item__counted").annotate(Count("pk"))
    for _, target, counted, leases in by_item:
        gaps[gap(target, counted)] -= 1
        gaps[max(gap(target, counted) - leases, 0)] += 1
    del gaps[0]
    return +gaps


def _after_votes(gaps: Counter[int], votes: int, met: int) -> Counter[int]:
    """One person's votes go to the items that are furthest on, past those that they have `met`."""
    after = gaps.copy()
    for gap, items in sorted(gaps.items()):
        taken = min(votes, max(items - met, 0))
        after[gap] -= taken
        after[gap - 1] += taken
        votes, met = votes - taken, max(met - items, 0)
    del after[0]
    return +after


def _wanting(study: Study) -> QuerySet[Item]:
    return study.items.filter(kind=Item.Kind.ITEM, status=Item.Status.OPEN, target__gt=0)


def _checks(study: Study) -> int:
    return study.items.filter(kind=Item.Kind.CHECK).count()


def _tally(rows: QuerySet[Lease] | QuerySet[Vote]) -> Counter[int]:
    return Counter(dict(rows.values_list("annotator").annotate(Count("pk")).order_by()))
