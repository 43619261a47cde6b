"""Dawid-Skene against crowd-kit's, and what a third vote only on a split saves.

    pip install crowd-kit
    python -m benchmarks.aggregation SHARED_FOLDER

Each library is timed from the same three columns of text to labels; the best of five runs counts.
"""

import random
import sys
import timeit
from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd
from crowdkit.aggregation import DawidSkene

from analysis.aggregation import dawid_skene, majority
from analysis.votes import Votes
from annotation.files.console import print_json
from annotation.files.reading import read_columns
from annotation.tasks.base import majorities


def third_vote(votes: Votes) -> dict[str, Any]:
    """On three of each item's votes, in a seeded random order."""
    by_item = defaultdict(list)
    for item, label in zip(votes.items.tolist(), votes.labels.tolist(), strict=True):
        by_item[item].append(label)
    rng = random.Random(0)
    triples = [rng.sample(labels, 3) for labels in by_item.values() if len(labels) >= 3]
    asked = [three[:2] if three[0] == three[1] else three for three in triples]
    return {
        "items": len(triples),
        "different majorities": sum(
            majorities({"label": fewer}) != majorities({"label": three})
            for fewer, three in zip(asked, triples, strict=True)
        ),
        "votes saved": round(1 - sum(map(len, asked)) / (3 * len(triples)), 3),
    }


def measure(folder: Path) -> dict[str, Any]:
    rows = [row for _, row in read_columns(folder / "labels.csv", ["item", "annotator", "label"])]
    columns = [[row[name] for row in rows] for name in ("item", "annotator", "label")]
    frame = pd.DataFrame(dict(zip(("task", "worker", "label"), columns, strict=True)))
    truth = {
        r["item"]: r["truth"] for _, r in read_columns(folder / "truth.csv", ["item", "truth"])
    }
    methods = {
        "majority": lambda: {one.item: one.label for one in majority(Votes.of(*columns))},
        "sayso": lambda: {one.item: one.label for one in dawid_skene(Votes.of(*columns)).labels},
        "crowd-kit": lambda: DawidSkene(n_iter=100).fit_predict(frame).to_dict(),
    }
    results: dict[str, Any] = {}
    for name, method in methods.items():
        labels = method()
        results[name] = {
            "accuracy": round(sum(labels[item] == truth[item] for item in truth) / len(truth), 4),
            "milliseconds": round(1000 * min(timeit.repeat(method, number=1, repeat=5)), 1),
        }
    return results | {"third vote only on a split": third_vote(Votes.of(*columns))}


if __name__ == "__main__":
    folders = sorted((Path(sys.argv[1]) / "data/crowd").iterdir())
    print_json({folder.name: measure(folder) for folder in folders})
