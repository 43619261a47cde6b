"""Adjudication. A reviewer's label stands beside the votes, which never change."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from analysis.errors import InputError
from annotation.actions.log import log
from annotation.models import Adjudication, Item, Lease, Study, Vote
from annotation.queue.recount import basis, recount
from annotation.queue.targets import ask_for_votes, put_aside


def to_review(study: Study) -> QuerySet[Item]:
    """Ties, items reported as broken, and items whose votes changed under a decision."""
    reported = Exists(Lease.objects.filter(item=OuterRef("pk"), state=Lease.State.BROKEN))
    outdated = Q(reviewed=True, status=Item.Status.AGREED)
    items = study.items.filter(kind__in=(Item.Kind.ITEM, Item.Kind.CHECK)).annotate(
        reported=reported
    )
    return items.filter(Q(status=Item.Status.TIE) | outdated | Q(reported=True)).order_by("pk")


def basis_of(item: Item) -> str:
    counted = item.votes.filter(standing=Vote.Standing.COUNTED).order_by("pk")
    return basis(counted.values_list("answer", flat=True))


@transaction.atomic
def adjudicate(item: Item, answer: Mapping[str, Any], user: User | None, note: str = "") -> None:
    study, task = item.study, item.study.task_type
    label = task.combine([task.clean_answer(answer, item.data)]).values
    locked = Item.objects.select_for_update(no_key=True).get(pk=item.pk)
    if locked.status == Item.Status.SET_ASIDE:
        raise InputError("This item is set aside. Bring it back before you settle it.")
    if locked.status == Item.Status.OPEN:
        raise InputError("This item still waits for votes, so there is nothing to settle yet.")
    decision = {"label": label, "note": note, "reviewer": user, "basis": basis_of(item)}
    Adjudication.objects.update_or_create(item=item, defaults=decision)
    Item.objects.filter(pk=item.pk).update(reviewed=True)
    _close_reports(item)
    recount(study, [item.pk])
    study.touch()
    log(study, user, f"adjudicated item {item.key}")


@transaction.atomic
def undo_adjudication(item: Item, user: User | None) -> None:
    Item.objects.filter(pk=item.pk).update(reviewed=False)
    Adjudication.objects.filter(item=item).delete()
    recount(item.study, [item.pk])
    item.study.touch()
    log(item.study, user, f"withdrew the adjudication of item {item.key}")


@transaction.atomic
def set_aside(item: Item, aside: bool, user: User | None) -> None:
    """Take a broken item out of the queue and every figure, or keep it. Both close its reports.

    Its votes, verdicts and adjudication stay stored, and count again when it is brought back.
    """
    study = item.study
    this = study.items.filter(pk=item.pk)
    if not aside:
        this.filter(kind=Item.Kind.SET_ASIDE).update(kind=Item.Kind.ITEM, status=Item.Status.OPEN)
        ask_for_votes(study, this.filter(target=0))
    elif item.kind == Item.Kind.CHECK:
        raise InputError("A hidden check enters no figure. Remove it on the Checks page instead.")
    else:
        put_aside(study, this)
    _close_reports(item)
    log(study, user, f"{'set aside' if aside else 'kept'} item {item.key}")


def _close_reports(item: Item) -> None:
    item.leases.filter(state=Lease.State.BROKEN).update(state=Lease.State.SKIPPED)
