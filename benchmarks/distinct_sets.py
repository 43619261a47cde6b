"""Labelled sets of answers for the counters, and how a counter is scored on them.

The test sets under data/ are model-labelled, and answer other questions than the examples that the
counter is fitted on.
"""

import hashlib
import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from analysis.rates import mean, rate
from annotation.files.reading import read_rows
from models_app.distinct.examples import UNKNOWN, Labelled, labelled_sets
from models_app.distinct.probes import builtin_probes
from models_app.distinct.sets import AnswerSet, Count

FAVOURITES = ("animal", "color", "drink", "food", "movie", "music_artist", "season", "sport")
TEST_QUESTIONS = 500
RIGHT = "a"


def bot_answers(name: str) -> list[Labelled]:
    """`name` is "test", or "fresh" for the sets that were labelled once the counter was fixed."""
    return labelled_sets(Path(__file__).parent / f"data/distinct_{name}.jsonl")


def question_families() -> list[list[list[str]]]:
    """Groups of paraphrases: the built-in probes, then model-written families of look-alikes."""
    written = read_rows(Path(__file__).parent / "data/question_lookalikes.jsonl")
    probes = [[probe.question, *probe.paraphrases] for probe in builtin_probes()]
    return [probes, *(row.values["groups"] for row in written)]


def five_systems(shared: Path, split: str) -> list[Labelled]:
    """EVOUNA: the answers of five systems to one question, judged by people. The right ones are
    one group. No gold answer is read: a reply's key is a system's short answer that it holds.

    "development" takes other questions than "test", and mostly those with right and wrong answers.
    """
    questions = defaultdict(list)
    for row in read_rows(shared / "data/evouna_triviaqa/judgements.jsonl"):
        questions[row.values["question_id"]].append(row.values)
    order = sorted(questions, key=lambda name: hashlib.sha256(name.encode()).digest())
    sets = [_judged(name, questions[name]) for name in order]
    if split == "test":
        return sets[:TEST_QUESTIONS]
    mixed = [each for each in sets[TEST_QUESTIONS:] if len(set(each.labels)) > 1]
    right = [each for each in sets[TEST_QUESTIONS:] if UNKNOWN not in each.labels]
    return mixed[:350] + right[:100]


def _judged(name: str, rows: list[dict[str, Any]]) -> Labelled:
    short = [(r["answer"].strip(" ."), r["correct"]) for r in rows if len(r["answer"].split()) <= 5]
    keys = [
        next((s for s, ok in short if ok == r["correct"] and s.lower() in r["answer"].lower()), "")
        for r in rows
    ]
    answers = AnswerSet([rows[0]["question"]], [row["answer"] for row in rows])
    labels = [RIGHT if row["correct"] else UNKNOWN for row in rows]
    return Labelled(name, "five systems", answers, labels, keys)


def score_pairs(sets: Sequence[Labelled], counts: Sequence[Count]) -> dict[str, Any]:
    """Two wrong answers may or may not be the same, so such pairs are left out."""
    pairs = [
        (each.question, one == other, first is not None and first == second)
        for each, count in zip(sets, counts, strict=True)
        for (one, first), (other, second) in combinations(
            zip(each.labels, count.clusters, strict=True), 2
        )
        if RIGHT in (one, other)
    ]
    questions, alike, joined = map(np.array, zip(*pairs, strict=True))
    agrees = alike == joined
    # Weighted so that their plain mean is the mean of the two rates.
    share = np.where(alike, alike.mean(), 1 - alike.mean())
    centre = np.where(alike, agrees[alike].mean(), agrees[~alike].mean())
    average = (agrees - centre) / (2 * share) + (agrees[alike].mean() + agrees[~alike].mean()) / 2
    figures = {
        "right_pairs_joined": rate(agrees[alike], questions[alike], source="people"),
        "right_and_wrong_parted": rate(agrees[~alike], questions[~alike], source="people"),
        "average": mean(average, questions, source="people"),
    }
    return {name: figure.as_json() for name, figure in figures.items()}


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
