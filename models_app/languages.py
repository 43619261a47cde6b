"""Whether a text can be left to something that reads only English."""

from collections.abc import Sequence
from statistics import fmean

from annotation.tasks.languages import language_of

FEW_WORDS, CLEAR, NEARLY_ALL = 4, 0.5, 0.9


def is_english(text: str) -> bool:
    """A name or a number shows no language, and passes if it is in English letters."""
    if language := language_of(text):
        return language == "en"
    return len(text.split()) <= FEW_WORDS and _in_english_letters(text)


def which_are_english(texts: Sequence[str]) -> list[bool]:
    """Where nearly all texts are on one side, those that hardly show a language join them."""
    alone = [is_english(text) for text in texts]
    clear = [not _in_english_letters(text) or bool(language_of(text, CLEAR)) for text in texts]
    sides = [english for english, shown in zip(alone, clear, strict=True) if shown]
    if not sides or 1 - NEARLY_ALL < fmean(sides) < NEARLY_ALL:
        return alone
    usual = fmean(sides) > 0.5
    return [english if shown else usual for english, shown in zip(alone, clear, strict=True)]


def _in_english_letters(text: str) -> bool:
    return all(c.isascii() for c in text if c.isalpha())
