"""A document's tables as LaTeX, for `\\input` in a paper that loads booktabs and graphicx."""

from collections.abc import Iterable

from reports.document.blocks import Block, Document, walk

_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After the \\ that ends a row, these would be read as its options.
        "[": "{[}",
        "*": "{*}",
        "−": "$-$",
        "±": r"$\pm$",
        "×": r"$\times$",
    }
)


def escape(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split()))).translate(_ESCAPES)


def _cell(cell: Block) -> str:
    """An estimate is stacked over its interval and its n, to keep the table narrow."""
    if not cell.get("interval"):
        return escape(cell["text"])
    small = ["[" + cell["interval"].replace("%", "").replace(" to ", ", ") + "]"]
    small += [f"n = {cell['size']:,}"] if cell.get("size") else []
    lines = [escape(cell["text"]), *(rf"{{\scriptsize {escape(line)}}}" for line in small)]
    return r"\begin{tabular}[t]{@{}r@{}}" + r" \\ ".join(lines) + r"\end{tabular}"


def _table(caption: str, columns: list[Block], rows: Iterable[list[Block]]) -> str:
    def line(cells: list[Block]) -> str:
        return "    " + " & ".join(map(_cell, cells)) + r" \\"

    alignment = "".join("r" if column["number"] else "l" for column in columns)
    lines = [
        r"\begin{table}[t]",
        r"  \centering\small",
        rf"  \caption{{{escape(caption)}}}",
        r"  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"  \begin{{tabular}}{{{alignment}}}",
        r"    \toprule",
        line(columns),
        r"    \midrule",
        *map(line, rows),
        r"    \bottomrule",
        r"  \end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def to_latex(document: Document) -> str:
    """Every table. Brackets hold 95% intervals. Each caption carries the document's warnings."""
    warnings = [b["text"] for b in document["blocks"] if b.get("level") == "warning"]
    tables = [
        _table(
            " ".join([b["title"].rstrip(".") + ".", *b["notes"], *warnings]),
            b["columns"],
            b["rows"],
        )
        for b in walk(document["blocks"])
        if b["kind"] == "table"
    ]
    head = f"% {escape(document['title'])}. {escape(document['subtitle'])}"
    return "\n\n".join([head + "\n% Needs \\usepackage{booktabs,graphicx}.", *tables]) + "\n"
