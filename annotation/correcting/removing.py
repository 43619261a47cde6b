"""Setting items aside and deleting them: what the page, the API and the command call."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from analysis.progress import Progress, silent
from analysis.words import counted
from annotation.actions.log import log
from annotation.correcting.selection import (
    UnconfirmedError,
    correctable,
    in_turns,
    votes_on,
    wait_for_models,
)
from annotation.correcting.versions import forget_verdicts
from annotation.files.writing import batched
from annotation.models import Item, Lease, Study, Vote
from annotation.queue import sql
from annotation.queue.recount import lock_items, recount
from annotation.queue.releasing import release_unwanted
from annotation.queue.targets import ask_for_votes, put_aside, wanted_back

Kind = Item.Kind


def set_aside(
    study: Study, numbers: Sequence[int], user: User | None = None, progress: Progress = silent
) -> str:
    count = 0
    for turn in in_turns(numbers, progress):
        with transaction.atomic():
            count += put_aside(study, study.items.filter(pk__in=turn))
            _close_reports(turn)
    release_unwanted(study)
    return _done(study, user, "set aside", count)


def bring_back(
    study: Study, numbers: Sequence[int], user: User | None = None, progress: Progress = silent
) -> str:
    count = 0
    for turn in in_turns(numbers, progress):
        with transaction.atomic():
            aside = [item.id for item in lock_items(turn) if item.kind == Kind.SET_ASIDE]
            items = study.items.filter(pk__in=aside)
            count += items.update(kind=Kind.ITEM, status=Item.Status.OPEN)
            ask_for_votes(study, wanted_back(study, items))
    return _done(study, user, "brought back", count)


def cost_of_deleting(study: Study, numbers: Sequence[int]) -> str:
    """Empty if the items have no votes."""
    if not (votes := votes_on(with_old_versions(study, numbers))[1]):
        return ""
    return (
        f"This deletes {counted(len(numbers), 'item')} with {counted(votes, 'vote')} for good. "
        "Annotators keep what they earned."
    )


def delete_items(
    study: Study,
    numbers: Sequence[int],
    user: User | None = None,
    *,
    confirmed: bool = False,
    progress: Progress = silent,
) -> str:
    wait_for_models(study)
    if not confirmed and (cost := cost_of_deleting(study, numbers)):
        raise UnconfirmedError(cost)
    count = sum(correctable(study).filter(pk__in=some).count() for some in batched(numbers, 500))
    erase(study, numbers, progress)
    return _done(study, user, "deleted", count)


def erase(study: Study, numbers: Sequence[int], progress: Progress = silent) -> None:
    for turn in in_turns(with_old_versions(study, numbers), progress):
        _erase(study, turn)
    release_unwanted(study)
    # Items that a sample left out ask for no votes, which only the sample explains.
    drawn_from = Q(sample__isnull=False) | Q(kind=Kind.ITEM, target=0)
    if not study.items.filter(drawn_from).exists():
        study.samples.all().delete()


def with_old_versions(study: Study, numbers: Sequence[int]) -> list[int]:
    olds = list(study.items.filter(kind=Kind.REPLACED).only("key"))
    keys: set[str] = set()
    for some in batched(numbers if olds else (), 500):
        keys.update(Item.objects.filter(pk__in=some).values_list("key", flat=True))
    return sorted({*numbers, *(old.pk for old in olds if old.version_of in keys)})


@transaction.atomic
def _erase(study: Study, numbers: Sequence[int]) -> None:
    """An item that somebody was given leaves an empty shell. Their page may yet send a vote on it,
    or a correction, which must be taken and paid for like any other.
    """
    lock_items(numbers)
    items = correctable(study).filter(pk__in=numbers)
    cast_here = Vote.objects.filter(item=OuterRef("pk"), guidelines_version__isnull=False)
    given = Exists(cast_here) | Exists(Lease.objects.filter(item=OuterRef("pk")))
    shells = dict(items.filter(given).values_list("pk", "data"))
    items.exclude(pk__in=shells).only("pk").delete()

    forget_verdicts(list(shells))
    _close_reports(list(shells))
    Vote.objects.filter(item__in=shells, guidelines_version=None).delete()
    lists = [field.name for field in study.task_type.fields if field.kind == "texts"]
    # A vote may have a value for each member of a list, so lists keep their length.
    sql.run_many(
        """UPDATE annotation_item SET key = %s, data = %s, kind = 'deleted', status = 'open',
               extra = '{}', cluster = '', bot = '', generation = NULL, label = NULL,
               sample_id = NULL, target = 0, counted = 0, open_slots = 0 WHERE id = %s""",
        [
            (
                f"deleted~{study.digest(str(pk))[:16]}",
                sql.json({name: [""] * len(data[name]) for name in lists if name in data}),
                pk,
            )
            for pk, data in shells.items()
        ],
    )
    recount(study, shells)
    study.touch()


def _close_reports(numbers: Sequence[int]) -> None:
    reports = Lease.objects.filter(item__in=numbers, state=Lease.State.BROKEN)
    reports.update(state=Lease.State.SKIPPED)


def _done(study: Study, user: User | None, verb: str, count: int) -> str:
    if count:
        log(study, user, f"{verb} {counted(count, 'item')}")
    return f"{verb.capitalize()} {counted(count, 'item')}."
