"""How many bad and careful annotators get flagged, in simulated crowds of 60."""

import argparse
import json
import os
import random
from collections import Counter
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

from sayso.startup import start_django

CLASSES: list[dict[str, Any]] = [{"confidence": "OT", "correctness": None}] + [
    {"confidence": confidence, "correctness": correctness}
    for confidence in ("HI", "LO", "DK")
    for correctness in ("RIGHT", "EXTRA", "WRONG", "OTHER")
]
SHARES = [3, 35, 3, 30, 3, 6, 1, 8, 1, 1, 1, 2, 6]
KINDS = ["careful"] * 42 + ["careless"] * 7 + ["constant"] * 5 + ["vanishing"] * 6
BATCH = 8
"""Items in a batch, beside its one check."""

Truth = tuple[dict[str, Any], bool]
"""An item's class, and whether it is hard."""


def draw_truth(rng: random.Random, check: bool = False) -> Truth:
    return rng.choices(CLASSES, SHARES)[0], not check and rng.random() < 0.15


@dataclass(frozen=True)
class Habits:
    kind: str
    skill: float
    pace: float
    rng: random.Random

    @classmethod
    def of(cls, kind: str, number: int, rng: random.Random) -> "Habits":
        """Half of the bad ones take their time, so speed alone does not find them."""
        skill = rng.uniform(0.1, 0.5) if kind == "careless" else rng.uniform(0.78, 0.97)
        hasty = kind in ("careless", "constant") and number % 2
        return cls(kind, skill, rng.lognormvariate(0.4 if hasty else 2.2, 0.35), rng)

    def judge(self, truth: Truth) -> tuple[dict[str, Any], float]:
        """An answer, and the seconds that it took."""
        right, hard = truth
        knows = self.rng.random() < self.skill * (0.6 if hard else 1)
        answer = right if knows else self.rng.choice(CLASSES)
        seconds = self.pace * self.rng.lognormvariate(0, 0.5)
        return CLASSES[1] if self.kind == "constant" else answer, seconds


def flagged_kinds(seed: int, batches: int) -> list[str]:
    """In each round, teams of three share a batch, as the queue makes them."""
    from annotation.crowd.quality.scores import Cast, score_votes
    from annotation.tasks.registry import get_task

    rng = random.Random(seed)
    crowd = [Habits.of(kind, number, rng) for number, kind in enumerate(KINDS)]
    truths = [draw_truth(rng, check=True) for _ in range(batches)]
    known = {item: answer for item, (answer, _) in enumerate(truths)}
    votes = []
    for check in known:
        present = [n for n, kind in enumerate(KINDS) if kind != "vanishing" or check == 0]
        for place, who in enumerate(rng.sample(present, len(present))):
            if place % 3 == 0:
                truths += [draw_truth(rng) for _ in range(BATCH)]
            for item in (check, *range(len(truths) - BATCH, len(truths))):
                answer, seconds = crowd[who].judge(truths[item])
                standing = "check" if item in known else "counted"
                votes.append(Cast(item, who, CLASSES.index(answer), seconds, standing))
    scores = score_votes(get_task("confidence"), votes, CLASSES, known)["annotators"]
    return [KINDS[int(who)] for who, score in scores.items() if score["flags"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crowds", type=int, default=30)
    parser.add_argument("--first-seed", type=int, default=1000)
    asked = parser.parse_args()
    seeds = range(asked.first_seed, asked.first_seed + asked.crowds)
    with TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home
        start_django()
        for batches in (2, 4, 6):
            flagged = Counter(kind for seed in seeds for kind in flagged_kinds(seed, batches))
            shares = {
                k: round(flagged[k] / (KINDS.count(k) * len(seeds)), 3) for k in sorted(set(KINDS))
            }
            print(json.dumps({"votes_each": batches * (BATCH + 1), "flagged": shares}))


if __name__ == "__main__":
    main()
