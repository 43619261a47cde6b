"""Coverage and width of the corrected interval: on EVOUNA TriviaQA, and in simulation.

python -m benchmarks.corrected_rates SHARED_FOLDER
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from analysis.arrays import Floats, encode
from analysis.correction import corrected_rate
from analysis.estimate import Estimate
from analysis.rates import rate
from annotation.files.console import print_json
from annotation.files.reading import read_rows

DRAWS = 1000
Model = Callable[[np.random.Generator, Floats], Floats]
MODELS: dict[str, Model] = {
    "good": lambda rng, y: np.where(rng.random(len(y)) < 0.04, 1 - y, y),
    "useless": lambda rng, y: rng.random(len(y)),
    "says yes to half of the noes": lambda rng, y: np.maximum(y, rng.random(len(y)) < 0.5),
    "misses half of the yeses": lambda rng, y: y * (rng.random(len(y)) < 0.5),
    "reversed": lambda rng, y: np.clip(0.8 - 0.6 * y + rng.normal(0, 0.2, len(y)), 0, 1),
}


def summary(estimates: list[Estimate], truth: float) -> dict[str, float]:
    """A draw that gave no figure counts as a miss."""
    bounds = np.array([(e.low, e.high) for e in estimates], dtype=float)
    covered = (bounds[:, 0] <= truth) & (truth <= bounds[:, 1])
    return {"coverage": covered.mean(), "width": round(np.nanmean(np.diff(bounds)), 4)}


def sampled(rng: np.random.Generator, y: Floats, size: int) -> Floats:
    labels = np.full(len(y), np.nan)
    rows = rng.choice(len(y), size, replace=False)
    labels[rows] = y[rows]
    return labels


def evouna(shared: Path) -> dict[str, Any]:
    from models_app.graders.answered import Answered
    from models_app.graders.grade import grade
    from models_app.graders.match import is_match

    rows = [row.values for row in read_rows(shared / "data/evouna_triviaqa/judgements.jsonl")]
    answers = [(row["question"], tuple(row["gold_answers"]), row["answer"]) for row in rows]
    y = np.array([row["correct"] for row in rows], dtype=float)
    questions = encode([row["question_id"] for row in rows])[0]
    graders = {
        "default grader": [one.p_correct for one in grade([Answered(*a) for a in answers])],
        "whole-word match": [float(is_match(*a)) for a in answers],
    }
    rng = np.random.default_rng(0)
    results: dict[str, Any] = {"answers": len(y), "people's rate": y.mean()}
    for size in (300, 750):
        alone = [rate(rng.choice(y, size, replace=False)) for _ in range(DRAWS)]
        results[f"people alone, {size} labels"] = summary(alone, y.mean())
    for name, predicted in graders.items():
        chances = np.array(predicted)
        drawn = [corrected_rate(chances, sampled(rng, y, 300), questions) for _ in range(DRAWS)]
        results[f"{name}, 300 labels"] = summary(drawn, y.mean())
    return results


def simulation(model: Model, prevalence: float, size: int) -> dict[str, float]:
    rng = np.random.default_rng(size)
    populations = ((rng.random(2000) < prevalence) * 1.0 for _ in range(DRAWS))
    drawn = [corrected_rate(model(rng, y), sampled(rng, y, size)) for y in populations]
    return summary(drawn, prevalence)


def main(shared: Path) -> None:
    simulated = {
        f"{name}, prevalence {prevalence}, {size} labels": simulation(model, prevalence, size)
        for name, model in MODELS.items()
        for prevalence in (0.05, 0.3)
        for size in (50, 100, 300)
    }
    lowest = min(result["coverage"] for result in simulated.values())
    print_json({"evouna": evouna(shared), "lowest simulated coverage": lowest, **simulated})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
