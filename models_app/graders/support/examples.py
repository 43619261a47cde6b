"""The labelled answers and sentences that the heads are fitted on, and those kept for testing."""

import hashlib
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from annotation.files.reading import read_rows
from models_app.graders.support.judge import Sourced

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Example:
    sourced: Sourced
    supported: bool
    cluster: str
    row: dict[str, Any]


def is_held_out(cluster: str) -> bool:
    return bool(hashlib.sha256(cluster.encode()).digest()[0] % 2)


def read_examples(data: Path, name: str, *, held_out: bool) -> list[Example]:
    """Half of `mtrag` by conversation, of `begin` by passage, or of `memerag` by question."""
    examples = []
    for row in (dict(line.values) for line in read_rows(data / name / "answers.jsonl")):
        supported = row["faithfulness"] >= 3 if name == "mtrag" else row["supported"]
        cluster = row.get("conversation_id") or (
            row["sources"][0] if name == "begin" else row["question"]
        )
        if is_held_out(cluster) == held_out and supported is not None:
            sourced = Sourced(row["answer"], row["sources"], row["question"])
            examples.append(Example(sourced, supported, cluster, row))
    return [example for example in examples if example.row.get("bot") != "reference"]


def _listed(text: str) -> list[str]:
    return [one.strip() for line in text.splitlines() for one in line.split(" | ")]


def written_cases(path: Path = HERE / "cases.yaml") -> list[Example]:
    return [
        Example(Sourced(sentence, [case["source"]]), label == "yes", case["source"], {})
        for case in yaml.safe_load(path.read_text(encoding="utf-8"))
        for label in ("yes", "no")
        for sentence in _listed(case[label])
    ]


def written_sentences(facts: list[str]) -> Iterator[tuple[str, bool, str]]:
    """Each with whether it claims something, and its pattern. `facts` are English claims."""
    chance = random.Random(0)
    written = yaml.safe_load((HERE / "claims.yaml").read_text(encoding="utf-8"))
    for language, lists in written.items():
        subjects, claims = _listed(lists["subjects"]), _listed(lists["claims"])
        yield from ((claim, True, claim) for claim in claims)
        if language == "en":  # Long subjects too, or a subject would outweigh the refusal.
            subjects += [f"whether {fact[0].lower()}{fact[1:-1]}" for fact in facts[:30]]
        whole = [claim for claim in claims if len(claim.encode()) > 14]
        for pattern in _listed(lists["talk"]) + _listed(lists["framed"]):
            times = min(12, len(subjects)) if "{" in pattern else 1
            for subject in chance.sample(subjects, times):
                claim = chance.choice(chance.choice([whole, facts]) if language == "en" else whole)
                filled = pattern.format(t=subject, c=claim[0].lower() + claim[1:])
                yield filled, "{c}" in pattern, pattern
