"""The parts of a document. Each is JSON, so a document is stored and drawn again as it is.

All text is plain text: each renderer escapes it. Links lead within the site, and a file that is
downloaded leaves them out.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from analysis.estimate import SOURCE_NAMES, Estimate
from analysis.figures.theme import Figure

Block = dict[str, Any]
Document = dict[str, Any]
Row = Sequence[Block | Estimate | str | float]


def document(title: str, finding: str, blocks: Iterable[Block], *, subtitle: str = "") -> Document:
    """`finding` is the sentence that leads it."""
    return {"title": title, "subtitle": subtitle, "finding": finding, "blocks": list(blocks)}


def section(title: str, blocks: Iterable[Block], *, folded: bool = False) -> Block:
    """A folded section is closed on a page until it is clicked, and open in a file."""
    return {"kind": "section", "title": title, "blocks": list(blocks), "folded": folded}


def text(words: str, *, muted: bool = False, link: str = "", link_text: str = "") -> Block:
    return {"kind": "text", "text": words, "muted": muted, "link": link, "link_text": link_text}


def notice(words: str, level: Literal["", "success", "warning", "error"] = "") -> Block:
    return {"kind": "notice", "text": words, "level": level}


def cell(value: Estimate | str | float, *, percent: bool = True, link: str = "") -> Block:
    """A table's cell. An estimate that is undefined shows its reason below the table."""
    if isinstance(value, Estimate):
        return {
            "text": value.value_text(percent),
            "interval": value.interval_text(percent),
            "n": value.n,
            "reason": value.reason,
            "number": True,
            "link": link if value.value is not None else "",
        }
    if isinstance(value, str):
        return {"text": value, "number": False, "link": link}
    shown = f"{value:,}" if isinstance(value, int) else f"{value:,.3f}"
    return {"text": shown, "number": True, "link": link}


def stat(
    label: str, estimate: Estimate, *, percent: bool = True, note: str = "", link: str = ""
) -> Block:
    """One tile of `stats`: a figure with its interval, its n and its source."""
    source = f"n = {estimate.n:,}, from {SOURCE_NAMES[estimate.source]}"
    shown = cell(estimate, percent=percent, link=link)
    return shown | {"label": label, "source": estimate.reason or source, "note": note}


def stats(tiles: Iterable[Block]) -> Block:
    return {"kind": "stats", "tiles": list(tiles)}


def _shared_size(cells: Iterable[Block]) -> int | None:
    """The n of these cells' estimates: 0 without any, None where they differ."""
    sizes = {one["n"] for one in cells if one.get("n")}
    return None if len(sizes) > 1 else max(sizes, default=0)


def table(
    title: str,
    columns: Sequence[str],
    rows: Iterable[Row],
    *,
    note: str = "",
) -> Block:
    """A row holds results of `cell`, or values to pass to it."""
    cells = [[one if isinstance(one, dict) else cell(one) for one in row] for row in rows]
    reasons = list(
        dict.fromkeys(one["reason"] for row in cells for one in row if one.get("reason"))
    )
    heads = list(columns)
    in_columns = [_shared_size(column) for column in zip(*cells, strict=True)]
    in_rows = [_shared_size(row) for row in cells]
    # An n that a whole row or column shares is written once.
    if any(in_rows) and None not in in_rows:
        heads.append("n")
        cells = [[*row, cell(n or "")] for row, n in zip(cells, in_rows, strict=True)]
    elif any(in_columns) and None not in in_columns:
        heads = [f"{h} (n = {n:,})" if n else h for h, n in zip(heads, in_columns, strict=True)]
    else:
        cells = [[one | {"size": one.get("n")} for one in row] for row in cells]
    return {
        "kind": "table",
        "title": title,
        "columns": [
            {"text": name, "number": any(row[at]["number"] for row in cells)}
            for at, name in enumerate(heads)
        ],
        "rows": cells,
        "notes": [f"Undefined: {reason}" for reason in reasons] + ([note] if note else []),
    }


def chart(figure: Figure) -> Block:
    """A figure from `analysis.figures.charts`."""
    return {"kind": "chart", "figure": figure}


def quotes(examples: Iterable[tuple[str, str] | tuple[str, str, str] | Block]) -> Block:
    """Examples, each as (label, text) or (label, text, a line below it).

    A bot's answer is a mapping of `label`, `asked`, `text`, `spans` and `note`. It is drawn as
    Markdown, with its spans marked: see `annotation.reading`.
    """
    keys = ("label", "text", "note")
    each = (one if isinstance(one, dict) else zip(keys, one, strict=False) for one in examples)
    return {"kind": "quotes", "quotes": [dict(one) for one in each]}


def facts(pairs: Iterable[tuple[str, str]]) -> Block:
    return {"kind": "facts", "facts": [list(pair) for pair in pairs]}


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in reading order, with sections before their content."""
    for block in blocks:
        yield block
        yield from walk(block.get("blocks", ()))
