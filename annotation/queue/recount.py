"""The one place that decides which votes count, and what follows for their item."""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import orjson
from django.db import transaction

from annotation.models import Adjudication, Study
from annotation.models.items import FRESH
from annotation.queue import sql
from annotation.tasks.base import Answer

CHUNK = 500


class _Vote(NamedTuple):
    id: int
    answer: str
    standing: str
    barred: str
    in_phase: bool
    excluded: bool


class LockedItem(NamedTuple):
    id: int
    kind: str
    target: int
    open_slots: int
    turn: int
    reviewed: bool
    data: str


def now_turn() -> int:
    return time.time_ns() // 1000


def basis(answers: Iterable[Answer]) -> str:
    """Names the counted answers of an item, oldest first, as an adjudication saw them."""
    text = orjson.dumps(list(answers), option=orjson.OPT_SORT_KEYS)
    return hashlib.blake2b(text, digest_size=16).hexdigest()


def recount(study: Study, item_ids: Iterable[int]) -> None:
    """Call this, in the same transaction, after any change to items' votes, leases or targets.

    The earliest eligible votes count, up to the item's target. That makes the result depend on
    the stored rows alone, so undoing an exclusion restores exactly what was there.
    """
    ids = sorted(set(item_ids))
    with transaction.atomic(savepoint=False):
        for start in range(0, len(ids), CHUNK):
            recount_locked(study, lock_items(ids[start : start + CHUNK]))


def lock_items(ids: Sequence[int], with_data: bool = False) -> list[LockedItem]:
    found = sql.rows(
        f"""SELECT id, kind, target, open_slots, turn, reviewed,
                   {"data" if with_data else "''"}
            FROM annotation_item WHERE id IN ({sql.marks(ids)}) ORDER BY id {sql.locking()}""",
        ids,
    )
    return [LockedItem(*item) for item in found]


def recount_locked(study: Study, items: Sequence[LockedItem]) -> None:
    """`recount`, for a caller that has locked the items already."""
    if not items:
        return
    ids = [item.id for item in items]
    among = sql.marks(ids)
    # Read only now that the items are locked, or PostgreSQL would show an earlier state.
    votes: dict[int, list[_Vote]] = defaultdict(list)
    held: Counter[int] = Counter()
    for item_id, vote_id, *rest in sql.rows(
        f"""SELECT v.item_id, v.id, v.answer, v.standing, v.barred,
                   v.phase = (SELECT phase FROM annotation_study WHERE id = %s),
                   (SELECT excluded FROM annotation_annotator WHERE id = v.annotator_id)
            FROM annotation_vote v WHERE v.item_id IN ({among})
            UNION ALL
            SELECT item_id, NULL, NULL, state, NULL, NULL, NULL
            FROM annotation_lease WHERE item_id IN ({among})
            ORDER BY 2""",
        [study.pk, *ids, *ids],
    ):
        if vote_id is None:
            held[item_id] += rest[1] == "held"
        else:
            votes[item_id].append(_Vote(vote_id, *rest))

    now = now_turn()
    item_changes, vote_changes = [], []
    for item_id, kind, target, slots_before, turn, reviewed, _ in items:
        answers: list[Answer] = []
        for vote in votes[item_id]:
            standing = _standing(vote, kind, has_room=len(answers) < target)
            if standing == "counted":
                answers.append(orjson.loads(vote.answer))
            if standing != vote.standing:
                vote_changes.append((standing, vote.id))

        missing = max(0, _wanted(study, target, answers) - len(answers))
        slots = max(0, missing - held[item_id])
        just_started = turn == FRESH and bool(answers)
        regained_a_slot = turn != FRESH and slots > slots_before
        if just_started or regained_a_slot:
            turn = now  # Annotators who have looked past its old turn must meet it again.

        status, label = "open", None
        if answers and not missing:
            combined = study.task_type.combine(answers)
            status, label = "tie" if combined.tied else "agreed", combined.values
        if reviewed and (decision := _standing_decision(item_id, answers)) is not None:
            status, label = "adjudicated", decision
        item_changes.append((len(answers), slots, turn, status, sql.json(label), item_id))

    sql.run_many("UPDATE annotation_vote SET standing = %s WHERE id = %s", vote_changes)
    sql.run_many(
        """UPDATE annotation_item
           SET counted = %s, open_slots = %s, turn = %s, status = %s, label = %s WHERE id = %s""",
        item_changes,
    )


def _standing(vote: _Vote, kind: str, *, has_room: bool) -> str:
    if kind == "check":
        return "check"
    if vote.excluded:
        return "excluded"
    if not vote.in_phase:
        return "other_phase"
    return "counted" if has_room and not vote.barred else "surplus"


def _wanted(study: Study, target: int, answers: Sequence[Answer]) -> int:
    if study.third_vote_on_split and target == 3:
        return 3 if len(answers) >= 2 and study.task_type.combine(answers[:2]).tied else 2
    return target


def _standing_decision(item_id: int, answers: Sequence[Answer]) -> Answer | None:
    adjudication = Adjudication.objects.get(item=item_id)
    stale = adjudication.basis != basis(answers)
    Adjudication.objects.filter(item=item_id).update(stale=stale)
    return None if stale else dict(adjudication.label)
