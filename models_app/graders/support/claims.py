"""The claims of an answer, worded so that each can be read alone."""

from dataclasses import dataclass

from models_app.graders.support.words import cuts, size
from models_app.sentences import Sentence, split_sentences

LONGEST_CLAIM = 560
FRAGMENT = 60
"""An item of a list that is no longer than this leans on the sentence that the list is under."""
BARE = 20
"""An opening that is no longer than this, such as "No." or "30 days", leans on the question."""


@dataclass(frozen=True)
class Statement:
    sentence: Sentence
    claims: list[str]
    """None for a heading. Several for a sentence that is too long to read at once."""


def statements(answer: str, question: str) -> list[Statement]:
    sentences = split_sentences(answer)
    has_body = any(sentence.kind != "heading" for sentence in sentences)
    result = []
    for position, sentence in enumerate(sentences):
        text = sentence.text
        if sentence.kind == "item" and size(text) <= FRAGMENT:
            text = f"{_end_of(sentence.lead)} {text}".strip()
        elif position == 0 and size(text) <= BARE:
            text = f"{_end_of(question)} {text}".strip()
        claims = [text[start:end] for start, end in cuts(text, LONGEST_CLAIM)]
        result.append(
            Statement(sentence, [] if sentence.kind == "heading" and has_body else claims)
        )
    return result


def _end_of(text: str) -> str:
    *_, (start, end) = cuts(text, 200)
    return text[start:end]
