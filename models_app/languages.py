"""Whether a text can be left to something that reads only English."""

from annotation.tasks.languages import language_of

FEW_WORDS = 4


def is_english(text: str) -> bool:
    """A name or a number shows no language, and passes if it is in English letters."""
    if language := language_of(text):
        return language == "en"
    return len(text.split()) <= FEW_WORDS and all(c.isascii() for c in text if c.isalpha())
