"""A text's sentences and words, in any script. What they mean is left to the models."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import regex
from anyascii import anyascii
from numpy.typing import NDArray

from models_app.sentences import split_plain, split_sentences

WINDOW = 480
"""Bytes that the reader takes at once: about 100 tokens, whatever the script."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=SA}"
_LETTERS = rf"[^\W\d_{_UNSPACED}]"
_WORD = regex.compile(
    rf"(?:(?<![\w)])[-−])?\d+(?:[.,:]\d+)*|(?=[{_UNSPACED}])\X"
    rf"|{_LETTERS}(?:\.{_LETTERS}\b)+|{_LETTERS}+[+#]*|\p{{Extended_Pictographic}}"
)
_IS_UNSPACED = regex.compile(rf"[{_UNSPACED}]")
_PIECE = regex.compile(rf"(?s)\S.{{0,{WINDOW // 2}}}(?!\S)|\S{{1,{WINDOW // 3}}}")
QUESTION_MARK = r"(?:[?？؟\u037e]|(?<=\p{Greek}{2}[^.!?;]{0,40});)"
"""Greek writes its own as a semicolon."""
_ASKS = regex.compile(f"{QUESTION_MARK}$")


def tidy(text: str) -> str:
    """One line, with one form for each character. Half of a surrogate pair becomes U+FFFD."""
    return " ".join(_normal(text).split())


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", regex.sub(r"[\0\p{Cs}]", "\ufffd", text))


def statements(reply: str) -> list[str]:
    """A Markdown reply's sentences, each once, less the questions that it asks back."""
    said = list(dict.fromkeys(one.text for one in split_sentences(_normal(reply))))
    said = [text for text in said if not _ASKS.search(text)] or said or [tidy(reply)]
    return [piece for text in said for piece in ([text] if fits(text) else _PIECE.findall(text))]


def fits(*sentences: str) -> bool:
    return len(" ".join(sentences).encode()) <= WINDOW


def windows(sentences: Sequence[str]) -> list[list[str]]:
    """Runs of sentences that each fit the reader."""
    runs: list[list[str]] = []
    for sentence in sentences:
        if runs and fits(*runs[-1], sentence):
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    return runs


def has_question_mark(text: str) -> bool:
    return bool(regex.search(QUESTION_MARK, text))


def sentences(turn: str) -> list[str]:
    return [one.text for one in split_plain(tidy(turn))]


def asking_part(question: str) -> str:
    """As much of a long turn as fits the reader, up to its last question mark."""
    if fits(whole := tidy(question)):
        return whole
    said = sentences(whole) or [whole]
    last = max((at for at, text in enumerate(said) if has_question_mark(text)), default=len(said))
    return " ".join(reversed(windows(said[last::-1])[0]))[-WINDOW:]


def words(text: str) -> list[tuple[int, int]]:
    """Where each word begins and ends. In a script without spaces each character is one."""
    return [match.span() for match in _WORD.finditer(text)] or [(0, len(text))]


def sentence_of_words(sentences: Sequence[str]) -> NDArray[np.intp]:
    """For each word of the joined sentences, the number of the sentence that it is in."""
    ends = np.cumsum([len(sentence) + 1 for sentence in sentences])
    return np.searchsorted(ends, [start for start, _ in words(" ".join(sentences))], "right")


def is_unspaced(word: str) -> bool:
    return bool(_IS_UNSPACED.match(word))


def term(word: str) -> str:
    """One spelling for "Café" and "cafe", or "1,000" and "1000". Other alphabets become Latin."""
    latin = anyascii(word).lower()
    if is_number(latin):
        plain = regex.sub(r"[.,](?=\d{3}(?!\d))(?<!^-?0.)|[.,:]00?$", "", latin)
        return str(regex.sub(r"(?<=^-?)0+(?=\d)", "", plain).replace(",", "."))
    return str(regex.sub(r"[^a-z\d+#]", "", latin))


def is_number(term: str) -> bool:
    return term.lstrip("-")[:1].isdigit()
