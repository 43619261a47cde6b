"""What a user may say about a file, the same on the page, in the API and in the command."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from analysis.errors import InputError


@dataclass(frozen=True)
class Options:
    mapping: Mapping[str, str] = field(default_factory=dict)
    """The column to read each field from. A name that no column has may be a JMESPath, and an empty
    one leaves the field without a column. An entry for "QUESTION:WORD" moves to `words`."""
    mask: bool = False
    """Mask e-mail addresses and phone numbers."""
    split: str = ""
    """What separates the members of a list that is written in one cell."""
    chat: Literal["", "turns", "pairs"] = ""
    """What a chat log becomes. By default, whichever fits the task."""
    annotator: str = ""
    """Who cast the votes, for a file that does not say."""
    repeats: Literal["refuse", "first", "last"] = "refuse"
    """Which to keep of one annotator's differing votes on one item."""
    update: bool = False
    """A row whose id the study has replaces that item."""
    skip: bool = False
    """A row that differs from the study's item of its id is left out."""
    confirm: bool = False
    """Update even where annotators have voted on the old text."""

    words: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """For a question and a word of the file in lower case, the answer that it stands for."""

    def __post_init__(self) -> None:
        if self.update and self.skip:
            raise InputError("Rows that clash are either skipped or used to update, not both.")
        mapping, words = {}, dict(self.words)
        for name, value in self.mapping.items():
            question, colon, word = name.partition(":")
            if colon:
                words[question.strip(), word.strip().casefold()] = value
            else:
                mapping[name] = value
        object.__setattr__(self, "mapping", mapping)
        object.__setattr__(self, "words", words)

    @classmethod
    def among(cls, choices: Mapping[str, Any]) -> Self:
        return cls(**{f.name: choices[f.name] for f in fields(cls) if f.name in choices})


def parse_mapping(pairs: Iterable[str]) -> dict[str, str]:
    mapping = {}
    for pair in pairs:
        name, equals, column = pair.partition("=")
        if not equals:
            raise InputError(f"Cannot map {pair!r}: write FIELD=COLUMN.")
        mapping[name.strip()] = column.strip()
    return mapping
