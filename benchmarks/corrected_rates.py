"""Coverage and width of the corrected interval: on EVOUNA TriviaQA, and in simulation.

python -m benchmarks.corrected_rates SHARED_FOLDER
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from analysis.arrays import Floats, Ints, encode
from analysis.correction import corrected_rate
from analysis.estimate import Estimate
from analysis.rates import rate
from annotation.files.console import print_json
from models_app.graders.answered import Answered
from models_app.graders.correctness.build import fit_trees
from models_app.graders.correctness.features import features
from models_app.graders.evouna import read_evouna
from models_app.graders.grade import grade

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


def cross_fitted(judged: list[tuple[Answered, bool]], folds: Ints) -> Floats:
    """The default grader's recipe, fitted again for each fold without that fold's questions."""
    rows, chances = np.array([features(answered) for answered, _ in judged]), np.zeros(len(judged))
    for fold in np.unique(folds):
        trees = fit_trees([judged[at] for at in np.flatnonzero(folds != fold)])
        chances[folds == fold] = expit(trees.log_odds(rows[folds == fold]))
    return chances


def against_people(predicted: Floats, y: Floats, questions: Ints | None) -> dict[str, Any]:
    rng = np.random.default_rng(0)
    results: dict[str, Any] = {"answers": len(y), "people's rate": round(y.mean(), 4)}
    drawn = [corrected_rate(predicted, sampled(rng, y, 300), questions) for _ in range(DRAWS)]
    results["corrected, 300 labels"] = summary(drawn, y.mean())
    for size in (300, 750):
        samples = (rng.choice(len(y), size, replace=False) for _ in range(DRAWS))
        alone = [rate(y[rows], None if questions is None else questions[rows]) for rows in samples]
        results[f"people alone, {size} labels"] = summary(alone, y.mean())
    return results


def evouna(shared: Path) -> dict[str, Any]:
    """The shipped grader learnt from 70% of the questions, so it is used only on the rest."""
    path = shared / "data/evouna_triviaqa/judgements.jsonl"
    unseen = read_evouna(path, test=True)
    judged = unseen + read_evouna(path, test=False)
    y = np.array([correct for _, correct in judged], dtype=float)
    questions, n = encode([answered.question for answered, _ in judged])[0], len(unseen)
    shipped = np.array([one.p_correct for one in grade([answered for answered, _ in unseen])])
    return {
        "all, cross-fitted": against_people(cross_fitted(judged, questions % 3), y, questions),
        "unseen questions, shipped grader": against_people(shipped, y[:n], questions[:n]),
        "the same, rows taken as independent": against_people(shipped, y[:n], None),
    }


def simulation(model: Model, prevalence: float, size: int) -> dict[str, float]:
    rng = np.random.default_rng(size)
    populations = ((rng.random(2000) < prevalence).astype(np.float64) for _ in range(DRAWS))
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
