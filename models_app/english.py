"""The words that the graders and the counter of distinct answers read alike.

Each keeps its own stop words and stemmer, on which its weights were fitted: "like" and "favourite"
say nothing in a reply about a pet, and may be the answer in a quiz.
"""

import re
import unicodedata

_MONTHS = "january february march april may june july august september october november december"
MONTHS = tuple(_MONTHS.split())

_ACCENT = re.compile("[\u0300-\u036f]")


def numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * n for n, word in enumerate(words.split())}


TENS = numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
NUMBERS = (
    numbered("zero one two three four five six seven eight nine ten eleven twelve", 0)
    | numbered("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13)
    | TENS
)


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))
