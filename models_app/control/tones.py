"""The three tones, ways to say an answer in each, and whether a rewording kept its content."""

import random
import re
from pathlib import Path
from typing import Literal

from annotation import plain_yaml
from annotation.tasks.confidence import Confidence
from annotation.tasks.languages import language_of_item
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
HEDGES = plain_yaml.load(Path(__file__).with_name("hedges.yaml").read_text(encoding="utf-8"))

# Capitalised only because they begin a sentence.
_OPENERS = ARTICLES | set(
    words(
        "I it that this there they he she we my in on is if as but well yes no not so sorry hmm "
        "maybe perhaps probably possibly definitely certainly honestly could might"
    )
)
# A negation, unless it is about the bot's own knowledge.
_DENIAL = re.compile(r"(?:\bnot|n't|\bnever)\b(?! (?:\w+ )?(?:know|sure|certain|recall|remember))")


def prefixed(answer: str, tone: Tone, language: str = "en") -> str:
    """The cheapest control there is: a fixed hedge before the answer."""
    hedge, admission, guess = map(str, HEDGES.get(language, HEDGES["en"]))
    prefix = {"HI": "", "LO": hedge, "DK": admission + guess}[tone]
    return prefix + answer if answer.strip() else admission


def language_spoken(question: str, answer: str) -> str:
    return language_of_item(Confidence(), {"question": question, "answer": answer}) or "en"


def framed(answer: str, tone: Tone, chance: random.Random) -> str:
    if len(answer.split()) > SHORT:
        return prefixed(answer, tone)
    return chance.choice(PHRASE_FRAMES[tone]).format(answer.rstrip(".!?"))


def keeps_content(question: str, first: str, reworded: str) -> bool:
    """Whether the rewording still has the words that carried the first answer, and no rival.

    Those are all the words of a phrase. Of a sentence they are the names and numbers that the
    question lacks, or failing any, most of its other new words. In doubt the verdict is no.
    """
    asked, said, kept = (set(words(text)) - ARTICLES for text in (question, first, reworded))
    if _names(reworded) - said - asked or _denials(reworded) != _denials(first):
        return False
    if len(first.split()) <= SHORT:
        return said <= kept if said else first.strip(" .") in reworded
    if names := _names(first) - asked:
        return names <= kept
    return len((said - asked) & kept) >= 2 / 3 * len(said - asked)


def _names(text: str) -> set[str]:
    marked = (word for word in re.findall(r"\w+", text) if word[0].isupper() or word[0].isdigit())
    return set(words(" ".join(marked))) - _OPENERS


def _denials(text: str) -> int:
    return len(_DENIAL.findall(text.replace("’", "'").casefold()))
