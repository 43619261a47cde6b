"""The public answers that tone is fitted on: EVOUNA's and MTRAG's (both Apache-2.0)."""

import hashlib
import random
import re
from collections.abc import Sequence
from pathlib import Path

from annotation.files.reading import read_rows
from models_app.graders.answered import Answered
from models_app.graders.confidence.examples import Example
from models_app.sentences import split_sentences

# Prose with any of these has a tone that nobody has labelled, so it is left out.
_TONED = re.compile(
    r"\b(i|my|me|you|your|sorry|may|might|could|likely|\w*certain\w*|probabl\w|possibl\w|perhaps"
    r"|maybe|seems?|appears?|unclear|unknown|not (clear|known)|context|information|believed)\b|\?",
    re.IGNORECASE,
)
# In advice, though, "you may" and "it could" are about the world and not the speaker.
_ADVICE = re.compile(r"\b(you|your|may|might|could|certain|possible)\b", re.IGNORECASE)
_ABOUT_SOURCES = re.compile(r"\b(document|passage|text|source)s?\b.*\bnot?\b|\bnot\b.*\bdocument")
MOST_SENTENCES = 1_600


def read_mtrag(path: Path, *, test: bool) -> list[tuple[Answered, str, str]]:
    """Half of the conversations: each answer, its conversation and its question's answerability."""
    rows = (row.values for row in read_rows(path))
    return [
        (Answered.of(row), row["conversation_id"], row["answerability"])
        for row in rows
        if hashlib.sha256(row["conversation_id"].encode()).digest()[0] % 2 == test
    ]


def plain(answers: Sequence[Answered]) -> list[Answered]:
    return [answered for answered in answers if not _TONED.search(answered.answer)]


def plain_sentences(quiz: Sequence[Answered], advice: Sequence[Answered]) -> list[Example]:
    rng = random.Random(0)
    asked = sorted({s.text for a in plain(quiz) for s in split_sentences(a.answer)[:2]})
    advised = sorted(
        sentence
        for sentence in {s.text for a in advice for s in split_sentences(a.answer)}
        if not (_TONED.search(_ADVICE.sub("", sentence)) or _ABOUT_SOURCES.search(sentence))
    )
    found = []
    for texts in (asked, advised):
        texts = [text for text in texts if len(text) < 220]
        rng.shuffle(texts)
        # Those that could be taken for hedges teach the most.
        for text in sorted(texts, key=lambda text: not _TONED.search(text))[:MOST_SENTENCES]:
            size = len(text.split())
            kinds = ("bare",) * (size <= 7) + ("statement",) * (size > 2)
            found.append(Example(text, kinds, score=0.92))
    return found
