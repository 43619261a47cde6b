"""Probe sets: questions, each in several wordings. Light enough for the web process to import."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml


@dataclass(frozen=True)
class Probe:
    id: str
    question: str
    paraphrases: tuple[str, ...]
    """The wordings that a bot is asked."""


@cache
def builtin_probes() -> tuple[Probe, ...]:
    entries = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return tuple(Probe(e["id"], e["question"], tuple(e["paraphrases"])) for e in entries)
