"""The claims of an answer, worded so that each can be read alone."""

from dataclasses import dataclass

from models_app.graders.support.words import cuts, size, terms
from models_app.sentences import Sentence, split_sentences

LONGEST_CLAIM = 560
FRAGMENT = 60
"""An item of a list that is no longer than this leans on the sentence that the list is under."""
BARE = 20
"""An opening that is no longer than this, such as "No." or "30 days", leans on the question."""
FULL_STOPS = tuple(".!。！।")


@dataclass(frozen=True)
class Statement:
    sentence: Sentence
    claims: list[str]
    """Empty for a heading or a lead-in. Several for a sentence that is too long to read at once."""
    explained: bool = False
    """Whether it is a bare opening, after which the answer takes up the question's own words."""
    bare: bool = False
    """Whether it is an opening, such as "Yes.", that is read with the question."""


def statements(answer: str, question: str) -> list[Statement]:
    sentences = split_sentences(answer)
    has_body = any(sentence.kind != "heading" for sentence in sentences)
    completed = {one.lead for one in sentences if _is_fragment(one) and _is_unfinished(one.lead)}
    result = []
    for position, sentence in enumerate(sentences):
        text, explained, bare = sentence.text, False, False
        if _is_fragment(sentence):
            lead = _end_of(sentence.lead)
            text = f"{lead}{':' * lead[-1:].isalnum()} {text}".strip()
        elif position == 0 and size(text) <= BARE and question.strip() and text[-1] not in ":：":
            asked, bare = terms(question), True
            explained = 2 * len(asked & terms(answer[sentence.end :])) > len(asked)
            # With its question mark, the model seldom finds that such a pair follows.
            text = f"{_end_of(question).rstrip().rstrip('?？؟ ')}: {text}"
        claims = [text[start:end] for start, end in cuts(text, LONGEST_CLAIM)]
        silent = (sentence.kind == "heading" and has_body) or sentence.text in completed
        result.append(Statement(sentence, [] if silent else claims, explained, bare))
    return result


def _is_fragment(sentence: Sentence) -> bool:
    both_whole = sentence.text.endswith(FULL_STOPS) and sentence.lead.endswith(FULL_STOPS)
    return sentence.kind == "item" and size(sentence.text) <= FRAGMENT and not both_whole


def _is_unfinished(lead: str) -> bool:
    """Such as "You cannot return:", which is read with its items and not alone."""
    return lead.endswith((":", "：")) and size(lead) <= FRAGMENT


def _end_of(text: str) -> str:
    *_, (start, end) = cuts(text, 200)
    return text[start:end]
