"""What a page must know of the installed Plotly."""

import re
from functools import cache
from pathlib import Path

from django import template
from django.contrib.staticfiles import finders

register = template.Library()


@register.simple_tag
@cache
def plotly_map_rules() -> str:
    """The id of its inline style sheet for maps, which differs from version to version."""
    script = Path(str(finders.find("plotly/plotly.min.js"))).read_bytes()
    found = re.search(rb'getElementById\("([0-9a-f]{64})"\)', script)
    return found[1].decode() if found else ""
