"""Labelled sets of answers for the counters, and how a counter is scored on them.

Under data/, the development sets and the test sets answer different questions. All are
model-labelled: a letter for each answer's group, and "-" for an evasion. A development set also has
`keys`: the words of each reply that answer, "+" for a bare yes, "!" for a denial, or else nothing.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from analysis.rates import mean
from annotation.files.reading import read_rows
from models_app.distinct.probes import builtin_probes
from models_app.distinct.sets import AnswerSet, Count

FAVOURITES = ("animal", "color", "drink", "food", "movie", "music_artist", "season", "sport")


@dataclass(frozen=True)
class Labelled:
    question: str
    bot: str
    answers: AnswerSet
    labels: Sequence[str]
    keys: Sequence[str] = ()


def bot_answers(split: str) -> list[Labelled]:
    """`split` is "development" or "test"."""
    wordings = {probe.id: probe.paraphrases for probe in builtin_probes()}
    rows = [row.values for row in read_rows(Path(__file__).parent / f"data/distinct_{split}.jsonl")]
    sets = [AnswerSet(r.get("questions") or wordings[r["probe"]], r["answers"]) for r in rows]
    return [
        Labelled(row["probe"], row["bot"], answers, row["labels"], row.get("keys", ()))
        for row, answers in zip(rows, sets, strict=True)
    ]


def persona_turns(shared: Path, per_question: int = 4) -> list[Labelled]:
    """Sets of 8 chat turns by people, grouped by the favourite that PersonaExt says each states."""
    turns: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in read_rows(shared / "data/personaext/attributes.jsonl"):
        turns[row.values["relation"]][row.values["value"].rstrip("s")].append(row.values["text"])
    draw = random.Random(0)
    return [
        _draw(f"What is your favorite {thing.replace('_', ' ')}?", turns[f"favorite_{thing}"], draw)
        for thing in FAVOURITES
        if turns[f"favorite_{thing}"]
        for _ in range(per_question)
    ]


def survey_answers(shared: Path) -> list[Labelled]:
    """Sets of 8 short answers by people, in ProtoQA's broad groups."""
    draw = random.Random(0)
    return [
        _draw(
            row.values["question"],
            {str(n): group["answers"] for n, group in enumerate(row.values["clusters"])},
            draw,
        )
        for row in read_rows(shared / "data/protoqa/dev_clusters.jsonl")
    ]


def _draw(question: str, groups: dict[str, list[str]], draw: random.Random) -> Labelled:
    names = draw.sample(sorted(groups), min(len(groups), draw.randint(1, 8)))
    labels = names + draw.choices(names, [len(groups[name]) for name in names], k=8 - len(names))
    answers = [draw.choice(groups[label]) for label in labels]
    return Labelled(question, "people", AnswerSet([question], answers), labels)


def score(sets: Sequence[Labelled], counts: Sequence[Count]) -> dict[str, Any]:
    """Means over the sets, with intervals that resample questions."""
    pairs = list(zip(sets, counts, strict=True))
    figures = {
        "mse": [(count.distinct - len(set(s.labels))) ** 2 for s, count in pairs],
        "adjusted_rand": [adjusted_rand_score(list(s.labels), c.clusters) for s, c in pairs],
    }
    questions = [each.question for each in sets]
    return {name: mean(v, questions, source="model").as_json() for name, v in figures.items()}


def constant_guess(sets: Sequence[Labelled]) -> float:
    """The MSE of always guessing the mean count."""
    return float(np.var([len(set(each.labels)) for each in sets]))
