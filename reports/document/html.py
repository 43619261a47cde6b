"""A document as one HTML file that needs no network and no script.

On a page of the site, include "reports/document/body.html" with `document` instead.
"""

from pathlib import Path

from django.contrib.staticfiles.finders import find
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from reports.document.blocks import Document


def to_html(document: Document) -> str:
    sheets = (
        Path(str(find(f"css/{name}"))) for name in ("sayso.css", "reading.css", "document.css")
    )
    context = {
        "document": document,
        "offline": True,
        "styles": mark_safe("".join(sheet.read_text(encoding="utf-8") for sheet in sheets)),
    }
    return render_to_string("reports/document/file.html", context)
