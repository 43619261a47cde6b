"""Any text as LaTeX that pdfLaTeX sets without a package, and about how wide it will be."""

import unicodedata
from itertools import accumulate

import regex
from anyascii import anyascii

ROMANISED = r"\providecommand{\saysotext}[2]{#2}"
"""Text that the standard fonts lack is written twice: as it is, and in Latin letters."""
LONGEST_WORD = 14
"""A longer one may be broken."""

_COMMANDS = {mark: "\\" + mark for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the \\ that ends a row, these would be read as its options.
    "[": "{[}",
    "*": "{*}",
    "‹": r"\textless{}",
    "›": r"\textgreater{}",
    "−": "$-$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "·": r"$\cdot$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "→": r"$\rightarrow$",
}
# What the default font encoding, OT1, can set. It has no ogonek, eth or thorn, for instance.
_SET = r"[[ -~À-žȘ-ț¡¿£€§°‹›−±·≤≥→‘’“”–—…]--[ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų]]"
_FOREIGN = regex.compile(rf"((?:(?!{_SET}).)+(?: (?:(?!{_SET}).)+)*)", regex.V1)
_LONG = regex.compile(rf"[^ ]{{{LONGEST_WORD + 1},}}")
_PIECE = regex.compile(r".{1,10}(?:[-/_.:]|$)|.{1,8}")
_LIGATURE = regex.compile(r"(?<=([-',]))(?=\1)|(?<=[–—])(?=-)|(?<=[!?‘])(?=‘)")
_BREAK, _APART = "\0", "\1"
_ESCAPES = str.maketrans(_COMMANDS | {_BREAK: r"\hspace{0pt}", _APART: r"\kern0pt{}"})
_WIDTHS = dict.fromkeys("mwMW@%&—…ÆŒæœ±×−<>‹›≤≥→+=#", 1.1) | dict.fromkeys(" iljft.,:;'!()[]", 0.4)


def escape(text: str) -> str:
    written = []
    for at, part in enumerate(_FOREIGN.split(_one_line(text))):
        own = _escaped(_latin(part) if at % 2 else part)
        written.append(rf"\saysotext{{{part}}}{{{own}}}" if at % 2 else own)
    # A word that changes script often is only long as a whole.
    joint = _escaped(_BREAK) if _LONG.search(romanised(text)) else ""
    return joint.join(filter(None, written))


def romanised(text: str) -> str:
    """The characters that will be printed."""
    return str(_FOREIGN.sub(lambda found: _latin(found[0]), _one_line(text)))


def width(text: str) -> float:
    """In ems, and rather too much than too little."""
    return sum(_WIDTHS.get(one, 0.82 if one.isupper() else 0.58) for one in romanised(text))


def widest_word(text: str) -> float:
    """Of a word that may be broken, as much as can stay together."""
    words = romanised(text).split(" ")
    starts = ((word, at) for word in words for at in range(max(len(word) - LONGEST_WORD, 0) + 1))
    return max(width(word[at : at + LONGEST_WORD]) for word, at in starts)


def clipped(text: str, ems: float) -> str:
    """Without its middle if it is wider, since names often differ only at the end."""
    if width(text) <= ems:
        return text

    def fitting(letters: str, room: float) -> int:
        return sum(total <= room for total in accumulate(width(one) or 0.4 for one in letters))

    most = int(ems / 0.4)
    start, end = fitting(text[:most], 0.8 * ems), fitting(text[::-1][:most], 0.2 * ems)
    return f"{text[:start]} … {text[len(text) - end :]}"


def _one_line(text: str) -> str:
    words = unicodedata.normalize("NFC", text).split()
    return "".join(one for one in " ".join(words) if one.isprintable() or one in "\u200c\u200d")


def _latin(text: str) -> str:
    def spelt(one: str) -> str:
        silent = unicodedata.category(one).startswith(("L", "M", "C", "Sk"))
        return anyascii(one) or ("" if silent else f"U+{ord(one):04X}")

    return "".join(map(spelt, text))


def _breakable(text: str) -> str:
    return str(_LONG.sub(lambda word: _BREAK.join(_PIECE.findall(word[0])), text))


def _escaped(text: str) -> str:
    return str(_LIGATURE.sub(_APART, _breakable(text))).translate(_ESCAPES)
