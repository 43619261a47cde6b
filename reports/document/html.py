"""A document as one HTML file that needs no network and no script.

On a page of the site, include "reports/document/body.html" with `document` instead.
"""

from pathlib import Path

from django.contrib.staticfiles.finders import find
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from analysis.figures.svg import to_svg
from reports.document.blocks import Block, Document


def _with_drawings(block: Block) -> Block:
    if block["kind"] == "chart":
        return block | {"svg": mark_safe(to_svg(block["figure"]))}
    if block["kind"] == "section":
        return block | {"blocks": [_with_drawings(inner) for inner in block["blocks"]]}
    return block


def to_html(document: Document) -> str:
    sheets = (Path(str(find(f"css/{name}"))) for name in ("sayso.css", "document.css"))
    context = {
        "document": document | {"blocks": [_with_drawings(block) for block in document["blocks"]]},
        "offline": True,
        "styles": mark_safe("".join(sheet.read_text(encoding="utf-8") for sheet in sheets)),
    }
    return render_to_string("reports/document/file.html", context)
