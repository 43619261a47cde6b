"""A report or an audit as a file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import orjson
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from annotation.files.rows import to_json
from reports.document.blocks import Document
from reports.document.html import to_html
from reports.document.images import to_svg_archive
from reports.document.latex import to_latex
from reports.document.markdown import to_markdown


@dataclass(frozen=True)
class Format:
    """`write` takes the document, and the figures as JSON."""

    title: str
    suffix: str
    content_type: str
    write: Callable[[Document, dict[str, Any]], bytes]


def _summary(document: Document, figures: dict[str, Any]) -> bytes:
    """Of a comparison, the decision alone, below any warnings and checks."""
    blocks = document["blocks"]
    if "decision" in figures:
        blocks = [one for one in blocks if one["kind"] == "notice" or one.get("id") == "decision"]
    return to_markdown(document, blocks).encode()


FORMATS = {
    "html": Format(
        "One HTML file", "html", "text/html; charset=utf-8", lambda d, _: to_html(d).encode()
    ),
    "json": Format(
        "JSON", "json", "application/json", lambda _, f: to_json(f, orjson.OPT_INDENT_2) + b"\n"
    ),
    "markdown": Format("Markdown summary", "md", "text/markdown; charset=utf-8", _summary),
    "latex": Format(
        "LaTeX tables", "tex", "text/x-tex; charset=utf-8", lambda d, _: to_latex(d).encode()
    ),
    "svg": Format("SVG figures", "zip", "application/zip", lambda d, _: to_svg_archive(d)),
    "methods": Format(
        "Methods paragraph",
        "txt",
        "text/plain; charset=utf-8",
        lambda _, f: f"{f['methods']}\n".encode(),
    ),
}


def download(document: Document, figures: dict[str, Any], name: str, kind: str) -> HttpResponse:
    """`name` is the file's, without its ending. `kind` is a key of FORMATS."""
    chosen = FORMATS[kind]
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{chosen.suffix}")}
    return HttpResponse(chosen.write(document, figures), chosen.content_type, headers=headers)
