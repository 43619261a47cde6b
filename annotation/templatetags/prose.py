"""Markdown and translated texts in templates."""

from functools import lru_cache

from django import template
from django.utils.html import json_script
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JavaScriptCatalog
from markdown_it import MarkdownIt

from annotation.tasks.translation import ENGLISH, LOCALE, translate

register = template.Library()

# With `html` off, tags stay text. The parser itself refuses javascript: links.
_parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_render(text))


@lru_cache(maxsize=32)
def _render(text: str) -> str:
    return str(_parser.render(text))


@register.filter
def in_language(text: str) -> str:
    """One of a task's own texts, such as its summary, in the language of the page."""
    return translate(text, get_language() or ENGLISH)


@register.simple_tag
def script_words() -> str:
    """The catalogue that static/js/annotate/words.js reads. An English page needs none."""
    return "" if get_language() == ENGLISH else _words(get_language())


@lru_cache
def _words(language: str) -> SafeString:
    view = JavaScriptCatalog()
    view.translation = DjangoTranslation(language, "djangojs", [str(LOCALE)])
    return json_script(view.get_catalog(), "words")
