"""The languages in which a study can meet its annotators, and the tasks' own texts in them.

Pages use Django's translations. Tasks cannot, so they read their catalogue, `tasks`, themselves.
"""

import gettext
from functools import cache
from pathlib import Path

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "de": "German", "es": "Spanish", "fr": "French"}
LOCALE = Path(__file__).parent.parent / "locale"


def translate(text: str, language: str) -> str:
    """A text that Sayso does not ship stays as it is."""
    return text and _catalogue(language).gettext(text)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("tasks", LOCALE, [language], fallback=True)
