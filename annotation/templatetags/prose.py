"""Markdown in templates."""

from functools import lru_cache

from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

register = template.Library()

# With `html` off, tags stay text. The parser itself refuses javascript: links.
_parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_render(text))


@lru_cache(maxsize=32)
def _render(text: str) -> str:
    return str(_parser.render(text))
