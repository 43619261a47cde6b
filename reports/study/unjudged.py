"""The items that the judge in use could not judge, wholly or in part, and why."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from analysis.words import counted
from annotation.tasks.base import Answer
from reports.document.blocks import Row, cell, notice, table
from reports.study.results import Part, Results

MOST_REASONS = 5


def unjudged_part(results: Results, is_whole: Callable[[Answer], bool]) -> Part:
    data, run = results.data, results.run
    if run is None:
        return Part()
    whole = results.judgements.verdicts.numbers(is_whole) == 1
    lacking = dict(zip(data.ids[~whole].tolist(), np.flatnonzero(~whole).tolist(), strict=True))
    rows: dict[str, list[int]] = defaultdict(list)
    for pk, reason in run.predictions.values_list("item", "reason").iterator() if lacking else ():
        if pk in lacking:
            rows[reason[:300] or "It gave no reason."].append(lacking[pk])
    total = sum(map(len, rows.values()))
    commonest = sorted(rows.items(), key=lambda pair: -len(pair[1]))[:MOST_REASONS]
    reasons = [{"reason": reason, "items": len(own)} for reason, own in commonest]
    json = {"unjudged": {"items": total, "reasons": reasons}}
    if not total:
        return Part(json)
    words = (
        f"The model could not judge {total:,} of the {counted(len(data.ids), 'item')}, wholly or "
        "in part. Its figures leave out what it could not judge."
    )
    cells: list[Row] = [
        [reason, cell(len(own), link=results.links.to(own, "Not judged by the model"))]
        for reason, own in commonest
    ]
    return Part(json, [notice(words, "warning"), table("Why not", ["Reason", "Items"], cells)])
