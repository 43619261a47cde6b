"""Ends leases that got no vote, and returns their items to the queue."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from analysis.errors import InputError
from annotation.models import Annotator, Lease, Study
from annotation.queue import sql
from annotation.queue.recount import recount

MAX_NOTE = 2000
_ENDINGS: dict[str, str] = {
    # A second offer that got no reply leaves the item skipped, and can be made again.
    Lease.State.EXPIRED: """state = CASE WHEN last_offer THEN 'skipped' ELSE 'expired' END,
                            last_offer = false""",
    Lease.State.SKIPPED: "state = 'skipped'",
    Lease.State.BROKEN: "state = 'broken', last_offer = true",
}


def lock_annotator(annotator: Annotator) -> None:
    """Makes one annotator's requests take turns, whatever process they reach."""
    sql.rows(f"SELECT 1 FROM annotation_annotator WHERE id = %s {sql.locking()}", [annotator.pk])


def expire_leases(study: Study) -> None:
    now = sql.moment(timezone.now())
    overdue = sql.rows(
        """SELECT DISTINCT annotator_id FROM annotation_lease
           WHERE study_id = %s AND state = 'held' AND expires_at <= %s""",
        [study.pk, now],
    )
    for (annotator_id,) in overdue:
        annotator = Annotator(pk=annotator_id, study=study)
        _end(annotator, "state = 'held' AND expires_at <= %s", [now], Lease.State.EXPIRED)


def release(annotator: Annotator) -> None:
    """Return all that an annotator holds, as when they leave."""
    _end(annotator, "state = 'held'", [], Lease.State.EXPIRED)


def release_unwanted(study: Study) -> None:
    """Take back what people hold of items that are out of the study. A vote on one is still paid.

    Call it outside the transaction that took them out: an annotator is locked before any item.
    """
    held = study.leases.filter(state=Lease.State.HELD)
    holders = held.exclude(item__kind__in=("item", "check")).values_list("annotator", flat=True)
    unwanted = """state = 'held' AND (SELECT kind FROM annotation_item WHERE id = item_id)
                  NOT IN ('item', 'check')"""
    for pk in set(holders):
        _end(Annotator(pk=pk, study=study), unwanted, [], Lease.State.EXPIRED)


def skip(annotator: Annotator, item_id: int) -> None:
    """Pass an item on to others, and take back any report of it."""
    _end(annotator, "item_id = %s", [item_id], Lease.State.SKIPPED)


def report_broken(annotator: Annotator, item_id: int, note: str) -> None:
    """Skip an item, and flag it for the study's reviewers."""
    if len(note) > MAX_NOTE or "\0" in note:
        raise InputError(f"reason must be a text of at most {MAX_NOTE:,} characters.")
    if not _end(annotator, "item_id = %s", [item_id], Lease.State.BROKEN, note):
        raise InputError(
            gettext("Only an item that you were given, and have not answered, can be reported.")
        )
    if note:
        annotator.study.touch()  # The report shows notes.


@transaction.atomic
def _end(
    annotator: Annotator, condition: str, params: Sequence[Any], state: str, note: str = ""
) -> bool:
    lock_annotator(annotator)
    ended = sql.rows(
        f"""UPDATE annotation_lease SET {_ENDINGS[state]}, note = %s
            WHERE annotator_id = %s AND {condition} RETURNING item_id""",
        [note, annotator.pk, *params],
    )
    recount(annotator.study, (item_id for (item_id,) in ended))
    return bool(ended)
