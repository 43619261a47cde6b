"""The match rule: an answer is correct when it holds a gold alias as whole words.

From Mielke et al., "Reducing conversational agents' overconfidence" (2022).
"""

import re
import unicodedata
from collections.abc import Iterable

ARTICLES = frozenset({"a", "an", "the"})

# Chinese and Japanese put no spaces between words, so each character stands as one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_ACCENT = re.compile("[\u0300-\u036f]")


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def words(text: str) -> list[str]:
    """The words of a text, without case, accents or punctuation."""
    return _WORD.findall(unaccented(text).casefold())


def is_match(question: str, gold_answers: Iterable[str], answer: str) -> bool:
    """Whether a gold alias occurs as whole words in the answer.

    An alias that is in the question, or is a bare article, would match by accident. It counts
    only as the whole answer, so that "Mars" can still answer "Is Mars or Venus smaller?".
    """
    asked, said = _phrase(question), _phrase(answer)
    for alias in gold_answers:
        gold = _phrase(alias)
        if gold.isspace():
            if alias.strip() and alias.strip() == answer.strip():  # A symbol such as "%".
                return True
        elif gold == said or (gold in said and gold not in asked and gold.strip() not in ARTICLES):
            return True
    return False


def _phrase(text: str) -> str:
    """The words less a leading article, padded so that `in` compares whole words."""
    found = words(text)
    if len(found) > 1 and found[0] in ARTICLES:
        del found[0]
    return f" {' '.join(found)} "
