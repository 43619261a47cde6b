"""What the letters of two texts tell, in any script and with no list of words."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_SIGN = r"(?:(?<![^\s(=:\p{Han}\p{Hiragana}])[-−])?"  # Not the hyphen of 5-7 or COVID-19.
_WORD = regex.compile(rf"({_SIGN}\d+(?:[.,٫٬]\d+)*)|([{_UNSPACED}]+)|[^\W\d_{_UNSPACED}]+")
_BREAKS = [regex.compile(mark) for mark in (r"(?r)[;；:]\s*", r"(?r)[,，、،]\s|[，、]", r"(?r)\s")]


def words(text: str) -> list[str]:
    return [found[0] for found in _WORD.finditer(unicodedata.normalize("NFKC", text))]


def terms(text: str) -> set[str]:
    """Numbers, and runs of letters, which match across endings, prefixes and compounds."""
    return {term for word in words(text) for term in terms_of(word)}


def units(text: str) -> list[tuple[str, ...]]:
    """The terms of each word. In a script that does not part its words, each term stands alone."""
    result: list[tuple[str, ...]] = []
    for found in _WORD.finditer(unicodedata.normalize("NFKC", text)):
        parts = terms_of(found[0])
        result += [(part,) for part in parts] if found[2] else [parts]
    return result


@lru_cache(maxsize=50_000)
def terms_of(word: str) -> tuple[str, ...]:
    found = _WORD.match(word)
    if found and found[1]:
        return (_digits(word) if word[0].isdigit() else f"-{_digits(word[1:])}",)
    size, word = (2, word) if found and found[2] else (4, f" {word.casefold()} ")
    return tuple(word[at : at + size] for at in range(max(1, len(word) - size + 1)))


def numbers(text: str) -> set[str]:
    return {terms_of(word)[0] for word in words(text) if word[-1].isdecimal()}


def _digits(number: str) -> str:
    """1,250.50 and 1.250,5 come out alike, whatever script the digits are in."""
    parts = ["".join(str(int(digit)) for digit in part) for part in regex.split(r"\D", number)]
    fraction = parts.pop().rstrip("0") if len(parts) > 1 and len(parts[-1]) != 3 else ""
    whole = "".join(parts).lstrip("0") or "0"
    return f"{whole}.{fraction}" if fraction else whole


def wording(text: str) -> str:
    """The same for two sentences only if one is a copy of the other. Signs and marks count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(" .!。।")


def size(text: str) -> int:
    """About four to a token in any script: bytes follow tokens better than characters do."""
    return (len(text) + len(text.encode(errors="replace"))) // 2


def cuts(text: str, most: int) -> Iterator[tuple[int, int]]:
    """Spans of about `most` in size that cover the text, ending at a pause where there is one."""
    start, step = 0, max(1, most * len(text) // max(1, size(text)))
    while len(text) - start > step:
        pauses = (mark.search(text, start + step // 2, start + step) for mark in _BREAKS)
        end = next((pause.end() for pause in pauses if pause), start + step)
        yield start, end
        start = end
    yield start, len(text)
