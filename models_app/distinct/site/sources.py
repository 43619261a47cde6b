"""What a study holds for the counter and for the pipeline."""

from collections.abc import Iterator

from django.db.models import QuerySet

from annotation.files.rows import as_text
from annotation.models import Item, Study
from models_app.distinct.findings import Exchange, exchanges_of

COUNTER, PIPELINE = "distinct", "consistency"
"""The kinds of their runs."""


def answered(study: Study) -> QuerySet[Item]:
    return study.items.filter(kind=Item.Kind.ITEM).order_by("pk")


def exchanges(study: Study) -> Iterator[Exchange]:
    """Every question and answer in the study, with no groups. A turn answers the one before it."""
    for data, extra, bot in answered(study).values_list("data", "extra", "bot").iterator(2000):
        context = data.get("context") or [""]
        earlier = context if isinstance(context, str) else context[-1]
        if study.task == "distinct":
            yield from (Exchange(e.question, e.answer, bot) for e in exchanges_of(data, ""))
        elif study.task == "compare":
            for side in "ab":
                yield Exchange(earlier, data[side], data.get(f"bot_{side}") or side.upper())
        else:
            speaker = bot or as_text(extra.get("speaker"))[:300]
            reply = data.get("answer", data.get("text"))
            yield Exchange(data.get("question") or earlier, reply, speaker)
