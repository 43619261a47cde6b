"""Text as comparable terms: "twenty-first" and "21st" are one, as are "Sept" and "September"."""

import re
from collections.abc import Callable
from typing import NamedTuple

from babel.dates import get_month_names

from models_app.graders.match import unaccented


def numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * n for n, word in enumerate(words.split())}


MONTHS = tuple(get_month_names(locale="en")[month].casefold() for month in range(1, 13))
STOP = frozenset(
    """a an the of in on at to for from by with and or but as is are was were be been being it its
    this that these those he she they his her their him them i you we my your
    who what which when where why how has have had do does did also there about into than so
    approximately around answer called named known mr mrs sir dr jr jnr""".split()  # noqa: SIM905
)
_SMALL = (
    numbered("zero one two three four five six seven eight nine ten eleven twelve", 0)
    | numbered("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13)
    | numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
    | numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh", 1)
    | numbered("twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth", 12)
    | numbered("nineteenth twentieth", 19)
    | numbered("once twice", 1)
)
_ROMAN = numbered("ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx", 2)
_SCALE = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SAME = {month[:3]: month for month in MONTHS} | {
    "sept": "september",
    "st": "saint",
    "mt": "mount",
    "true": "yes",
    "false": "no",
    "bce": "bc",
    "ce": "ad",
    "km": "kilometre",
    "ft": "foot",
    "hz": "hertz",
    "kg": "kilogram",
    "meter": "metre",
    "meters": "metre",
    "kilometers": "kilometre",
    "gray": "grey",
    "feet": "foot",
    "men": "man",
    "women": "woman",
    "%": "percent",
    "negative": "minus",
}
_AFTER_A_NUMERAL = r"(?:and|or|of|is|in|to|the|by|at|was|has|who)\b"


def _the_first(name: re.Match[str]) -> str:
    return name[0] if name[1].casefold() in STOP else f"{name[1]} 1"


_REWRITES: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = (
    (
        re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b"),
        lambda date: f"{MONTHS[int(date[2]) - 1]} {int(date[3])} {date[1]}",
    ),
    (re.compile(r"\b(1\d|20)(\d\d) ?[-–/] ?(\d\d)\b"), r"\1\2-\1\3"),
    (re.compile(r"\b(1\d|20)00s\b"), lambda years: f"{years[0]} {int(years[1]) + 1} century"),
    (re.compile(r"(?:^-|−)(?=\d)"), " minus "),
    (re.compile(r"(?<=\w)n't\b", re.IGNORECASE), " not"),
    (re.compile(r"(?<=[^\W\d])'(?:s|d|m|ll|ve|re)\b", re.IGNORECASE), ""),
    (re.compile(r"\b(?:one of|no one)\b"), "some"),
    (re.compile(r"\bU\.?S\.?A?\b"), "United States"),
    (re.compile(r"\bU\.?K\b"), "United Kingdom"),
    (re.compile(r"(?<=[$£€])([\d.]{1,9})m\b"), r"\1 million"),
    (re.compile(r"\bWW ?(?:II|2)\b"), "World War II"),
    (re.compile(r"\bWW ?[I1]\b"), "World War One"),
    # Henry I and vitamin A, which would otherwise be read as a pronoun and an article.
    (re.compile(rf"\b([A-Z][A-Za-z]+) I\b(?! (?!{_AFTER_A_NUMERAL})[a-z]+\b)"), _the_first),
    (re.compile(r"(?:^A(?=\.?$)|(?<=[a-z] )A(?=$|[.,)]| [a-z]))"), "Ay"),
)
_NUMBER = r"\d{1,3}(?:,\d{3})+(?!\d)|\d+\.\d+|\d{3}0'?s\b|\d+(?:st|nd|rd|th)\b|\d+"
_TOKEN = re.compile(rf"{_NUMBER}|\b[A-Ga-g](?:\+\+|#)|[^\W\d_]+|%")
_CITATION = re.compile(r"\[\^?\d+\^?\]|(?<=[a-z]{3})\d{1,3}(?=\.(?:\s|$))")


class Term(NamedTuple):
    text: str
    capitalised: bool
    joined: bool
    """Only a space or a hyphen lies between this term and the one before."""

    @property
    def is_number(self) -> bool:
        return self.text[0].isdecimal()


def terms(text: str) -> list[Term]:
    text = _CITATION.sub("", unaccented(text).replace("’", "'"))
    for pattern, full in _REWRITES:
        text = pattern.sub(full, text)
    found: list[Term] = []
    end = 0
    spelled = False
    for token in _TOKEN.finditer(text):
        word = token[0].casefold()
        joined = bool(found) and text[end : token.start()] in (" ", "-")
        end = token.end()
        if joined and (number := _continued(found, word, spelled)):
            found[-1] = found[-1]._replace(text=number)
            spelled = True
            continue
        spelled = word in _SMALL or word in _SCALE or (spelled and word == "and")
        found.append(Term(_canonical(word), token[0][0].isupper(), joined))
    return found


def _continued(found: list[Term], word: str, spelled: bool) -> str | None:
    """The number that `word` makes of the one before it, as in "forty-two" or "2.5 million"."""
    if spelled and word in _SMALL and len(found) > 1 and found[-1].text == "and":
        if not re.fullmatch(r"\d+00", found[-2].text):
            return None
        found.pop()
    before = found[-1].text
    if not re.fullmatch(r"\d{1,12}(\.\d+)?", before):
        return None
    if word in _SCALE:
        return str(round(float(before) * _SCALE[word]))
    if spelled and word in _SMALL and float(before) >= 20:
        room = 10 if _SMALL[word] < 10 else 100
        if float(before) % room == 0:
            return str(round(float(before)) + _SMALL[word])
    return None


def _canonical(word: str) -> str:
    if word[0].isdecimal():
        return re.sub(r"[,']|st$|nd$|rd$|th$|\.0+$", "", word)
    for numbers in (_SMALL, _ROMAN, _SCALE):
        if word in numbers:
            return str(numbers[word])
    if word in _SAME or word in STOP:
        return _SAME.get(word, word)
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return word[:-1]
    return word
