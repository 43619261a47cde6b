"""Takes back what an unfinished import committed, but for what somebody has relied on since."""

from collections import Counter
from collections.abc import Callable, Sequence

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, Q

from analysis.words import counted
from annotation.actions.items import NewItem
from annotation.actions.log import log
from annotation.correcting import versions
from annotation.models import Annotator, ImportStep, Item, Study, Vote
from annotation.queue.recount import LockedItem, StoredVote, lock_items, recount
from annotation.queue.releasing import release_unwanted
from annotation.transfer.adjudications import remove_decisions
from annotation.transfer.journal import Journal, Kind
from annotation.transfer.store import prediction_store
from annotation.transfer.updating import digest


def take_back(journal: Journal) -> str:
    """Undoes the latest step first, each in a transaction. Returns a sentence on the outcome."""
    study, kept = journal.study, Counter[str]()
    for pk in list(journal.steps.order_by("-pk").values_list("pk", flat=True)):
        with transaction.atomic():
            journal.hold()
            if step := journal.steps.select_for_update().filter(pk=pk).first():
                kept[step.kind] += step.size - UNDO[step.kind](study, step)
                step.delete()
                study.touch()
    release_unwanted(study)
    nouns = {Kind.ITEMS: "item", Kind.UPDATES: "changed item", Kind.VOTES: "vote"}
    if left := " and ".join(counted(kept[k], noun) for k, noun in nouns.items() if kept[k]):
        log(study, None, f"took back an unfinished import, but for {left} already in use")
        return f"The import was taken back, but for {left} already in use."
    return "The import was taken back."


def _remove_items(study: Study, step: ImportStep) -> int:
    lock_items(step.ids)
    # A sample's figures rest on every item that it was drawn from.
    sampled = study.samples.aggregate(last=Max("last_item_id"))["last"] or 0
    unused = Item.objects.filter(pk__in=step.ids, pk__gt=sampled)
    for relation in Item._meta.related_objects:
        referring = relation.field.model._base_manager.filter(
            **{relation.field.name: OuterRef("pk")}
        )
        unused = unused.exclude(Exists(referring))
    return unused.only("pk").delete()[1].get(Item._meta.label, 0)


def _remove_votes(study: Study, step: ImportStep) -> int:
    ours = Vote.objects.filter(pk__in=step.ids)
    authors = Annotator.objects.filter(pk__in=set(ours.values_list("annotator", flat=True)))
    list(authors.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    item_ids = sorted(set(ours.values_list("item", flat=True)))
    lock_items(item_ids)
    # Its author may have sent the same vote from the page since, and been told that it is saved.
    confirmed = Q(annotator__last_seen_at__gte=F("created_at"))
    reviewed = Q(item__adjudication__decided_at__gte=F("created_at"))
    unused = dict(ours.exclude(confirmed).exclude(reviewed).values_list("pk", "annotator"))
    Vote.objects.filter(pk__in=unused).delete()

    from_files = authors.filter(origin__in=Annotator.FROM_A_FILE)
    lost = Counter(unused.values())
    for count in set(lost.values()):
        alike = [pk for pk, own in lost.items() if own == count]
        from_files.filter(pk__in=alike).update(votes_cast=F("votes_cast") - count)
    from_files.filter(votes=None, excluded=False).delete()

    raised = {item: (before, after) for item, before, after in step.raised}

    def lowered(item: LockedItem, votes: Sequence[StoredVote]) -> int:
        before, after = raised.get(item.id, (0, None))
        if item.target != after:  # Not raised, or set by somebody since.
            return item.target
        counting = sum(vote.standing == Vote.Standing.COUNTED for vote in votes)
        return max(before, counting)

    recount(study, item_ids, lowered)
    return len(unused)


def _unmark(study: Study, step: ImportStep) -> int:
    if not study.votes.exists():
        study.simulated = False
        study.save(update_fields=["simulated"])
    return 0


def still_as_updated(study: Study, step: ImportStep) -> list[tuple[Item, NewItem]]:
    """Each item that nobody has changed since this step did, with what it was before."""
    records = {before["key"]: (before, after) for before, after in step.before}
    return [
        (item, NewItem(**records[item.key][0]))
        for item in study.items.filter(key__in=records, kind__in=Item.CURRENT).order_by("pk")
        if digest(versions.as_stored(item)) == records[item.key][1]
    ]


def _restore_items(study: Study, step: ImportStep) -> int:
    return len(versions.store(study, [before for _, before in still_as_updated(study, step)]))


def _remove_judge(study: Study, step: ImportStep) -> int:
    prediction_store().remove(study, step.ids[0])
    return 1


UNDO: dict[str, Callable[[Study, ImportStep], int]] = {
    Kind.UPDATES.value: _restore_items,
    Kind.DECISIONS.value: lambda study, step: remove_decisions(study, step.ids),
    Kind.JUDGE.value: _remove_judge,
    Kind.VERDICTS.value: lambda study, step: prediction_store().remove_verdicts(study, step.ids),
    Kind.ITEMS.value: _remove_items,
    Kind.VOTES.value: _remove_votes,
    Kind.SIMULATED.value: _unmark,
}
