"""A document's figures as SVG files in one archive."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils.text import slugify

from analysis.figures.svg import to_svg
from reports.document.blocks import Document, walk


def to_svg_archive(document: Document) -> bytes:
    figures = [block["figure"] for block in walk(document["blocks"]) if block["kind"] == "chart"]
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for number, figure in enumerate(figures, 1):
            name = slugify(figure["layout"]["meta"]["title"])[:80]
            archive.writestr(f"{number:02}-{name}.svg", to_svg(figure))
    return buffer.getvalue()
