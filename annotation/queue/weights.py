"""Weighs the items that have votes, since a sample may have favoured some of them."""

import numpy as np

from analysis.chances import weights_by_batch
from annotation.models import Item, Study
from annotation.queue import sql


class Weights(dict[int, float]):
    """By id, how many items each one stands for."""

    def __missing__(self, item: int) -> float:
        return 1.0


def item_weights(study: Study) -> Weights:
    if not study.samples.exists():
        return Weights()
    rows = sql.rows(
        """SELECT id, COALESCE(batch, 0), counted > 0 OR label IS NOT NULL, COALESCE(priority, 1)
           FROM annotation_item WHERE study_id = %s AND kind = %s""",
        [study.pk, Item.Kind.ITEM.value],
        bulk=True,
    )
    ids, batches, voted, priorities = np.array(rows, dtype=float).reshape(-1, 4).T
    chosen = voted > 0
    found = weights_by_batch(priorities, batches.astype(np.intp), chosen)
    return Weights(zip(ids[chosen].astype(np.intp).tolist(), found[chosen].tolist(), strict=True))
