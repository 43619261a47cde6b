"""The examples that a user gives a bot, from a file, a form or JSON."""

from pathlib import Path
from typing import Any

from analysis.errors import InputError
from annotation.files.reading import read_columns

MAX_EXAMPLES, MAX_CHARACTERS = 100, 100_000

Examples = list[list[str]]


def read_examples(file: Path) -> Examples:
    rows = read_columns(file, ("question", "answer"))
    return checked_examples([cells for _, cells in rows])


def typed_examples(text: str) -> Examples:
    """A question on one line and its answer on the next."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) % 2:
        raise InputError(f"The example “{lines[-1][:60]}” has no answer on the line after it.")
    return checked_examples(list(zip(lines[::2], lines[1::2], strict=True)))


def checked_examples(given: Any) -> Examples:
    """From pairs, or from objects with a question and an answer."""
    pairs: list[Any] = [
        [one.get("question"), one.get("answer")] if isinstance(one, dict) else one
        for one in (given if isinstance(given, list | tuple) else [None])
    ]
    for pair in pairs:
        two = isinstance(pair, list | tuple) and len(pair) == 2
        if not (two and all(isinstance(text, str) and text.strip() for text in pair)):
            raise InputError("The examples are a list, each with a question and its answer.")
    if len(pairs) > MAX_EXAMPLES or sum(len(q + a) for q, a in pairs) > MAX_CHARACTERS:
        raise InputError(f"Give at most {MAX_EXAMPLES} examples, of {MAX_CHARACTERS:,} characters.")
    return [list(pair) for pair in pairs]
