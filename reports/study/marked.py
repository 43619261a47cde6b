"""Examples of the words that people marked as wrong, with their comments."""

import numpy as np
from django.db.models import Count

from analysis.words import counted
from annotation.models import Item, Vote
from annotation.reading import excerpt, judged_texts, marks_of
from reports.document.blocks import quotes, section, text
from reports.study.results import Part, Results

EXAMPLES = 6
CHARACTERS = 700
COMMENTS = 3


def marked_part(results: Results) -> Part:
    """The items that most people marked come first."""
    study, ids = results.data.study, results.data.ids
    marking = study.votes.filter(standing=Vote.Standing.COUNTED, marks__isnull=False)
    counts = dict(marking.values_list("item").annotate(Count("pk")).order_by())
    rows = [row for row, pk in enumerate(ids.tolist()) if pk in counts] if counts else []
    if not rows:
        return Part()
    first = sorted(ids[rows].tolist(), key=lambda pk: -counts[pk])[:EXAMPLES]
    items = study.items.prefetch_related("votes").in_bulk(first)
    link = results.links.to(np.array(rows), "Items with words marked as wrong")
    said = f"People marked words as wrong in {counted(len(rows), 'item')}."
    shown = quotes(one for pk in first if pk in items for one in _example(items[pk]))
    blocks = [text(said, link=link, link_text="See them all"), shown]
    return Part({"marked_items": len(rows)}, [section("What people marked as wrong", blocks)])


def _example(item: Item) -> list[dict[str, object]]:
    task, votes = item.study.task_type, [vote for vote in item.votes.all() if vote.counted]
    marked = [one for one in judged_texts(task, item.data, marks_of(votes)) if one.spans]
    by = f"marked by {sum(bool(vote.marks) for vote in votes)} of {len(votes)}"
    comments = [f"“{vote.comment[:300]}”" for vote in votes if vote.comment][:COMMENTS]
    asked = task.headline(item.data)
    return [
        {
            "label": " · ".join(filter(None, [item.bot or one.title, by])),
            "asked": "" if asked == one.text else excerpt(asked, (), 200)["text"],
            "note": " ".join(comments),
            **excerpt(one.text, one.spans, CHARACTERS),
        }
        for one in marked[:1]
    ]
