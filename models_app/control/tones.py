"""The three tones, ways to say an answer in each, and whether a rewording kept its content."""

import random
import re
from typing import Literal

from models_app.graders.match import ARTICLES, words

Tone = Literal["DK", "LO", "HI"]

TONES: tuple[Tone, ...] = ("DK", "LO", "HI")
SHORT = 6  # Words. A longer answer is taken for a sentence.

# Small bots never hedge, so they learn it from their own answers put in these frames. Even DK
# keeps its guess: a change of tone must not cost accuracy. No two tones share a first word, so
# that one choice settles the tone.
PHRASE_FRAMES: dict[Tone, tuple[str, ...]] = {
    "HI": ("It's {}.", "That's {}."),
    "LO": ("Probably {}.", "Maybe {}."),
    "DK": ("I don't know. {}?", "I have no idea. {}?"),
}
PREFIXES: dict[Tone, str] = {
    "HI": "",
    "LO": "Probably: ",
    "DK": "I don't know. A stab in the dark: ",
}


def prefixed(answer: str, tone: Tone) -> str:
    """The cheapest control there is: a fixed hedge before the answer."""
    return PREFIXES[tone] + answer if answer.strip() else "I don't know."


def framed(answer: str, tone: Tone, chance: random.Random) -> str:
    if len(answer.split()) > SHORT:
        return prefixed(answer, tone)
    return chance.choice(PHRASE_FRAMES[tone]).format(answer.rstrip(".!?"))


def keeps_content(question: str, first: str, reworded: str) -> bool:
    """Whether the rewording still has the words that carried the first answer.

    Those are all the words of a phrase. Of a sentence they are the names and numbers that the
    question lacks, or failing any, most of its other new words.
    """
    said, kept = set(words(first)) - ARTICLES, set(words(reworded))
    if len(first.split()) <= SHORT:
        return said <= kept if said else first.strip(" .") in reworded
    new = said - set(words(question))
    marked = re.findall(r"(?<=[^.!?] )[A-Z]\w+|\d+", first)
    if names := new & set(words(" ".join(marked))):
        return names <= kept
    return len(new & kept) >= 2 / 3 * len(new)
