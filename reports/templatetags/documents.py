"""Draws a document's chart without a script."""

from django import template
from django.utils.safestring import SafeString, mark_safe

from analysis.figures.svg import to_svg
from analysis.figures.theme import Figure

register = template.Library()


@register.filter
def svg(figure: Figure) -> SafeString:
    return mark_safe(to_svg(figure))
