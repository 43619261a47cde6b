"""The sentences of a Markdown text in any script, each with its place in the raw text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from sentencex import get_sentence_boundaries

Kind = Literal["prose", "heading", "item", "row", "code"]

# A bot's indented lines are seldom code. Unjoined, an escape keeps the markup that locates it.
_MARKDOWN = MarkdownIt("js-default").disable(["code", "text_join"])
_BOLD_TITLE = re.compile(r"\*\*[^*\d.!。।\n]{1,60}\*\*:?")
_NO = re.compile(r"(?<=\bNo)\.(?!\s*\d)")  # The splitter always takes it for "number".
_CITATION = re.compile(r" ?(?:\[\^?\d{1,3}(?: ?[,;–-] ?\d{1,3})*\]|【\d[^】]{0,40}】)")


@dataclass(frozen=True)
class Sentence:
    text: str
    """Without markup or citations such as [2]. A table's row names its columns."""
    start: int
    end: int
    """`raw[start:end]` is the sentence as it was written."""
    kind: Kind = "prose"
    lead: str = ""
    """For an item of a list, the sentence or heading that the list stands under."""


def split_sentences(raw: str) -> list[Sentence]:
    """In reading order. A table's row and a block of code are one sentence each."""
    found = list(_Reader(raw).sentences())
    # Markdown reads a bare "42." as an empty list.
    return found or split_plain(raw)


def split_plain(raw: str) -> list[Sentence]:
    """The sentences of a text that is not Markdown."""
    return list(_split(raw, range(len(raw))))


def _split(text: str, places: Sequence[int], kind: Kind = "prose") -> Iterator[Sentence]:
    """`places` has the offset in the raw text of each character of `text`."""
    # The language only chooses abbreviations: every script's full stops are known.
    for span in get_sentence_boundaries("en", _NO.sub("!", text).encode(errors="replace").decode()):
        part = text[span["start_index"] : span["end_index"]]
        if any(map(str.isalnum, part)):
            first = span["end_index"] - len(part.lstrip())
            last = span["start_index"] + len(part.rstrip()) - 1
            yield Sentence(" ".join(part.split()), places[first], places[last] + 1, kind)


@dataclass
class _Plain:
    """Text without its markup."""

    text: str = ""
    places: list[int] = field(default_factory=list)


class _Reader:
    """The parser gives only a block's lines, so each piece of text is sought in them in turn."""

    def __init__(self, raw: str) -> None:
        self.raw = raw.replace("\0", "\ufffd")  # As the parser does.
        self.lines = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", raw)), len(raw)]
        self.first = self.at = self.limit = 0

    def sentences(self) -> Iterator[Sentence]:
        tokens = _MARKDOWN.parse(self.raw)
        leads: list[str] = []
        cells: list[_Plain] = []
        columns: list[str] = []
        last = ""
        for before, token in zip([Token("", "", 0), *tokens], tokens, strict=False):
            if token.map:
                self.first, self.limit = (self.lines[line] for line in token.map)
                self.at = max(self.at, self.first)
            if token.type.endswith("list_open"):
                leads.append(last)
            elif token.type.endswith("list_close"):
                last = leads.pop()
            elif token.type == "fence" and token.content.strip():
                yield self._whole(token.content.strip(), "code")
            elif before.type in ("th_open", "td_open"):
                cells.append(self._plain(token))
            elif token.type == "tr_close":
                values, cells = [cell.text.strip() for cell in cells], []
                if before.type == "th_close":
                    columns = values
                if any(values):
                    yield self._row(values, [] if before.type == "th_close" else columns)
            elif token.type == "inline":
                plain = self._plain(token)
                heading = before.type == "heading_open" or (
                    token is not tokens[-2] and not leads and _BOLD_TITLE.fullmatch(token.content)
                )
                kind: Kind = "heading" if heading else "item" if leads else "prose"
                for one in _split(plain.text, plain.places, kind):
                    yield Sentence(one.text, one.start, one.end, kind, leads[-1] if leads else "")
                    last = one.text

    def _row(self, values: list[str], columns: list[str]) -> Sentence:
        names = columns or [""] * len(values)
        parts = [f"{n}: {v}" if n else v for n, v in zip(names, values, strict=True) if v]
        return self._whole("; ".join(parts), "row" if columns else "heading")

    def _whole(self, text: str, kind: Kind) -> Sentence:
        written = self.raw[self.first : self.limit]
        end = self.first + len(written.rstrip())
        return Sentence(text, self.limit - len(written.lstrip()), end, kind)

    def _plain(self, inline: Token) -> _Plain:
        pieces: list[str] = []
        places: list[int] = []
        for token in inline.children or []:
            if token.type in ("softbreak", "hardbreak"):
                pieces.append("\n" if token.type == "softbreak" else "\n\n")
                places += [min(self.at, self.limit - 1)] * len(pieces[-1])
            elif token.type == "link_close" and self.raw.startswith("](", self.at):
                self.at = max(self.at, self.raw.find(")", self.at, self.limit))
            elif token.content:
                written = token.markup if token.type == "text_special" else token.content
                start = self.raw.find(written, self.at, self.limit)
                if start >= 0:
                    self.at = start + len(written)
                start = self.at if start < 0 else start
                here = [min(start + n, self.limit - 1) for n in range(len(token.content))]
                cited = _CITATION.finditer(token.content) if token.type == "text" else ()
                kept = 0
                for first, last in [*(one.span() for one in cited), (len(here), len(here))]:
                    pieces.append(token.content[kept:first])
                    places += here[kept:first]
                    kept = last
        return _Plain("".join(pieces), places)
