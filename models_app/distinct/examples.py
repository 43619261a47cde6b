"""Labelled sets of answers, which the counter is fitted on.

Those in examples.jsonl are model-labelled. SmolLM2 gave the answers, or else a model wrote them.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from models_app.distinct.probes import builtin_probes
from models_app.distinct.sets import AnswerSet

EXAMPLES = Path(__file__).with_suffix(".jsonl")

KINDS = ("names", "yes", "no", "evasion")
"""A reply names something, or only agrees, or denies, or commits to nothing."""
NAMES, YES, NO, EVASION = range(len(KINDS))
UNKNOWN = "?"


@dataclass(frozen=True)
class Labelled:
    question: str
    bot: str
    answers: AnswerSet
    labels: Sequence[str]
    """A letter for each answer's group, "-" for an evasion, or "?" for in none of the groups."""
    keys: Sequence[str] = ()
    """The words of each reply that answer, "+" for a bare yes, "!" for a denial, or nothing."""
    language: str = "en"
    why: bool = False
    """Whether the question asks for a reason or a way, which takes many words."""

    @property
    def kinds(self) -> list[int]:
        return [
            EVASION if label == "-" else {"+": YES, "!": NO}.get(key, NAMES)
            for label, key in zip(self.labels, self.keys, strict=True)
        ]

    @property
    def yes_or_no(self) -> bool:
        return NAMES not in self.kinds and set(self.kinds) != {EVASION}


def labelled_sets(file: Path = EXAMPLES) -> list[Labelled]:
    wordings = {probe.id: probe.paraphrases for probe in builtin_probes()}
    return [
        Labelled(
            row["probe"],
            row["bot"],
            AnswerSet(row.get("questions") or wordings[row["probe"]], row["answers"]),
            row["labels"],
            **{name: row[name] for name in ("keys", "language", "why") if name in row},
        )
        for row in map(json.loads, file.read_text(encoding="utf-8").splitlines())
    ]
