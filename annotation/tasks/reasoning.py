"""Separates what a model thought from what it said, for imports, bots and judges."""

import re
from typing import NamedTuple

_TAGS = {
    **{f"<{name}>": f"</{name}>" for name in ("think", "thinking", "thought", "seed:think")},
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|channel|>analysis<|message|>": "<|channel|>final<|message|>",
}
_OPENING = re.compile(rf"\s*({'|'.join(map(re.escape, _TAGS))})")
_CLOSING = re.compile("|".join(map(re.escape, _TAGS.values())))


class Separated(NamedTuple):
    reasoning: str
    answer: str
    start: int
    """Where the answer begins in the text, for telling its tokens from the reasoning's."""
    unfinished: bool = False
    """The text ends inside the reasoning, so there is no answer."""


def opens_reasoning(prompt: str) -> bool:
    """Whether a chat template has opened the reasoning, so that the reply starts inside it."""
    return bool(closing_tag(prompt))


def closing_tag(prompt: str) -> str:
    """The tag that closes the reasoning which a chat template has opened, if it has."""
    return next((end for tag, end in _TAGS.items() if prompt.rstrip().endswith(tag)), "")


def separate_reasoning(text: str, *, opened: bool = False) -> Separated:
    """Reasoning comes first, so tags further on are the answer's own words.

    A closing tag with no opening one ends reasoning that the template opened. Only with `opened`
    can such reasoning be told from an answer when it is cut off.
    """
    thoughts, at = [], 0
    if not _OPENING.match(text):
        closing = _CLOSING.search(text)
        if closing is None and opened:
            return Separated(text.strip(), "", len(text), unfinished=True)
        if closing and (opened or not any(tag in text[: closing.start()] for tag in _TAGS)):
            thoughts, at = [text[: closing.start()].strip()], closing.end()
    while opening := _OPENING.match(text, at):
        thought, closed, rest = text[opening.end() :].partition(_TAGS[opening[1]])
        thoughts.append(thought.strip())
        at = len(text) - len(rest)
        if not closed:
            return Separated("\n\n".join(thoughts), "", at, unfinished=True)
    answer = text[at:].lstrip() if at else text
    return Separated("\n\n".join(filter(None, thoughts)), answer, len(text) - len(answer))
