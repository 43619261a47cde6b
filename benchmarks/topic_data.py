"""The public sets that topics are measured on, each cut once into a development and a test half."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from annotation.taxonomy import OTHER
from models_app.nli import Pair, load_nli
from models_app.topics.turns import Turn

# X-Topic labels that no topic of the taxonomy covers even in part.
EVERYDAY = {"Diaries & Daily Life", "Relationships", "Other Hobbies", "Travel & Adventure"}


@dataclass(frozen=True)
class Example:
    id: str
    turn: Turn
    topic: str
    subtopic: str | None = None

    @property
    def split(self) -> str:
        return "test" if _digest("split", self.id)[0] % 2 else "dev"


def xtopic(shared: Path) -> list[Example]:
    """Tweets with exactly one topic, and as `other` those that are only about everyday life."""
    return [
        Example(row["id"], Turn(row["text"]), row["topic"] or OTHER)
        for row in _rows(shared / "data/xtopic/tweets.jsonl")
        if row["topic"] or set(row["source_labels"]) <= EVERYDAY
    ]


def xtopic_of_several(shared: Path) -> list[Example]:
    """Tweets with two topics, once for each. They are never scored."""
    return [
        Example(row["id"], Turn(row["text"]), topic)
        for row in _rows(shared / "data/xtopic/tweets.jsonl")
        if not row["topic"] and len(row["topics"]) == 2
        for topic in row["topics"]
    ]


def xtopic_spanish(shared: Path) -> list[Example]:
    """Only ever scored."""
    rows = _rows(shared / "data/xtopic/spanish.jsonl")
    return [Example(row["text"], Turn(row["text"]), row["topic"]) for row in rows]


def self_dialogue(shared: Path) -> list[Example]:
    return [
        Example(
            row["id"],
            Turn(row["text"], tuple(row["context"])),
            row["topic"],
            row["subtopic"] and f"{row['topic']}/{row['subtopic'].casefold()}",
        )
        for row in _rows(shared / "data/self_dialogue/turns.jsonl")
        if row["topic"]
    ]


def trivia(shared: Path) -> list[Example]:
    questions = {row["id"]: row["question"] for row in _rows(shared / "data/triviaqa/dev.jsonl")}
    return [
        Example(f"tqa{number}", Turn(questions[f"tqa{number}"]), topic)
        for topic, numbers in _labels()["trivia"].items()
        for number in numbers.split()
    ]


def written(name: str) -> list[Example]:
    """The `commands` or the `support` messages."""
    return [
        Example(text, Turn(text), topic)
        for topic, texts in _labels()[name].items()
        for text in texts
    ]


def dialogues() -> list[Example]:
    return [
        Example(text, Turn(text, context), topic)
        for topic, *context, text in _labels()["dialogues"]
    ]


def balanced(
    examples: Sequence[Example], each: int, group: Callable[[Example], Hashable]
) -> list[Example]:
    """A fixed random sample of up to `each` a group. A larger sample contains a smaller one."""
    seen: dict[Hashable, int] = defaultdict(int)
    ranked = []
    for example in sorted(examples, key=lambda example: _digest("sample", example.id)):
        seen[group(example)] += 1
        ranked.append((seen[group(example)], example))
    return [example for rank, example in sorted(ranked, key=lambda pair: pair[0]) if rank <= each]


class CachedLogits:
    """An NLI model's logits kept in a file, so that a slow run can stop and go on."""

    def __init__(self, model: str, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.model = model
        self.path = folder / f"{model.replace('/', '--')}.jsonl"
        self.path.touch()
        self.known = {tuple(row["pair"]): row["logits"] for row in _rows(self.path)}

    def __call__(self, pairs: Sequence[Pair]) -> NDArray[np.float32]:
        if missing := [pair for pair in pairs if pair not in self.known]:
            found = dict(zip(missing, load_nli(self.model).logits(missing).tolist(), strict=True))
            lines = [
                json.dumps({"pair": pair, "logits": row}) + "\n" for pair, row in found.items()
            ]
            with self.path.open("a", encoding="utf-8") as file:
                file.write("".join(lines))
            self.known.update(found.items())
        return np.array([self.known[pair] for pair in pairs], np.float32)


def _labels() -> Any:
    text = Path(__file__).with_name("topic_labels.yaml").read_text(encoding="utf-8")
    return yaml.load(text, Loader=yaml.BaseLoader)


def _digest(purpose: str, key: str) -> bytes:
    return hashlib.sha256(f"{purpose}:{key}".encode()).digest()


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)
