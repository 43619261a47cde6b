"""A document's findings and open tables as GitHub's Markdown, for a build's summary."""

import re
from collections.abc import Iterable, Iterator

from reports.document.blocks import Block, Document

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$!]|^[-+](?![0-9])")
_LIST = re.compile(r"^(\d+)(?=[.)] )")
_LINKS = re.compile(r"@|:(?=//)|(?<=www)(?=\.)", re.IGNORECASE)


def escaped(words: str) -> str:
    """Text that stays text: no markup, no link, and no mention of anybody."""
    printable = "".join(filter(str.isprintable, " ".join(words.split())))
    plain = _LIST.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", printable))
    return _LINKS.sub("\\g<0>\u200b", plain)


def to_markdown(document: Document, blocks: Iterable[Block]) -> str:
    """The document's title and finding, then these blocks without charts or folded sections."""
    head = [f"# {escaped(document['title'])}", f"**{escaped(document['finding'])}**"]
    end = [escaped(document["subtitle"])]
    return "\n\n".join(filter(None, [*head, *_paragraphs(blocks, 2), *end])) + "\n"


def _paragraphs(blocks: Iterable[Block], depth: int) -> Iterator[str]:
    for block in blocks:
        match block["kind"]:
            case "section" if not block["folded"]:
                if inside := list(_paragraphs(block["blocks"], depth + 1)):
                    yield from (f"{'#' * depth} {escaped(block['title'])}", *inside)
            case "text":
                yield escaped(block["text"])
            case "notice":
                yield f"> {escaped(block['text'])}"
            case "stats":
                yield "\n".join(f"- {escaped(t['label'])}: {_cell(t)}" for t in block["tiles"])
            case "table":
                heads = [escaped(column["text"]) for column in block["columns"]]
                rules = ["---:" if column["number"] else "---" for column in block["columns"]]
                rows = [heads, rules, *([*map(_cell, row)] for row in block["rows"])]
                yield f"{escaped(block['title'])}:"
                yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
                yield escaped(" ".join(block["notes"]))


def _cell(cell: Block) -> str:
    size = f"n = {cell['size']:,}" if cell.get("size") else ""
    more = "; ".join(filter(None, [cell.get("interval"), size, cell.get("source")]))
    bold = "**" * bool(cell.get("quoted"))
    return f"{bold}{escaped(cell['text'])}{bold}" + f" ({escaped(more)})" * bool(more)
