"""Bots' texts in templates. They go out raw, and static/js/reading/pages.js draws them.

So a page without scripts, such as a downloaded report, still has the text and its marks.
"""

from collections.abc import Iterable
from itertools import islice, pairwise
from typing import Any

from django import template
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.files.rows import to_json
from annotation.models import Item
from annotation.reading import Span, excerpt, judged_texts, marks_of

register = template.Library()

LISTED_TEXTS = 8
LISTED_CHARACTERS = 3000


@register.simple_tag
def passage(text: str, spans: Iterable[Span] = (), plain: bool = False, brief: bool = False) -> str:
    """A `plain` text is no Markdown. Of a `brief` one, only the start shows until it is opened."""
    spans = list(spans or ())
    given = to_json({"text": text, "spans": spans, "plain": plain, "brief": brief}).decode()
    html = '<div class="passage verbatim" dir="auto" data-passage="{}">{}</div>'
    return format_html(html, given, marked(text, spans))


@register.simple_tag
def listed(text: str) -> str:
    """One of many answers in a list."""
    return passage(excerpt(text, (), LISTED_CHARACTERS)["text"], brief=True)


@register.filter
def marked(text: str, spans: list[Span]) -> SafeString:
    """The raw text with its spans marked."""
    cuts = sorted({0, len(text), *(span[edge] for span in spans for edge in ("start", "end"))})
    parts = []
    for start, end in pairwise(cut for cut in cuts if 0 <= cut <= len(text)):
        here = [span for span in spans if span["start"] <= start and end <= span["end"]]
        kinds = " ".join(dict.fromkeys(span["kind"] for span in here))
        notes = "\n".join(dict.fromkeys(span["note"] for span in here if span.get("note")))
        words = text[start:end]
        html = '<mark data-marked="{}" title="{}">{}</mark>'
        parts.append(format_html(html, kinds, notes, words) if here else conditional_escape(words))
    return mark_safe("".join(parts))


@register.inclusion_tag("studies/_judged.html")
def item_answers(item: Item, spans: Iterable[Span] = ()) -> dict[str, Any]:
    """An item's answers for a list, with the marks of its counted votes. Prefetch `votes`."""
    marks = marks_of(vote for vote in item.votes.all() if vote.counted)
    texts = judged_texts(item.study.task_type, item.data, [*(spans or ()), *marks])
    shown = [
        {"title": one.title, **excerpt(one.text, one.spans, LISTED_CHARACTERS)}
        for one in islice(texts, LISTED_TEXTS)
    ]
    return {"texts": shown, "more": sum(1 for _ in texts), "is_set": "answers" in item.data}
