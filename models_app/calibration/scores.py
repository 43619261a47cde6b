"""A calibrator's figures on the test questions, beside those of its rivals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.calibration import (
    ONE_OUTCOME,
    accuracy_by_coverage,
    auroc,
    calibration_scores,
    ece_noise_floor,
    log_loss,
    reliability,
)
from analysis.estimate import Estimate, Source
from analysis.resampling import bootstrap_many

SCORES = ("auroc", "ece", "mce", "log_loss", "brier")

Chances = NDArray[np.float64]


def compare(
    methods: Mapping[str, Chances | str],
    correct: Sequence[bool],
    clusters: Sequence[str],
    source: Source,
) -> dict[str, Any]:
    """Each method's scores, and the default's paired gains. A text says why a method has none."""
    y = np.array(correct)
    made = {name: p for name, p in methods.items() if not isinstance(p, str)}
    result: dict[str, Any] = {}
    for name, p in methods.items():
        if isinstance(p, str):
            scores = dict.fromkeys(SCORES, Estimate.undefined(p))
        else:
            scores = calibration_scores(p, y, clusters, source=source)
        result[name] = {score: estimate.as_json() for score, estimate in scores.items()}
    ours = made["calibrator"]
    rivals = {name: p for name, p in made.items() if name != "calibrator"}

    def gains(rows: NDArray[np.intp]) -> dict[str, float]:
        ranking, loss = auroc(ours[rows], y[rows]), log_loss(ours[rows], y[rows])
        found = {}
        for name, p in rivals.items():
            found[f"auroc_over_{name}"] = ranking - auroc(p[rows], y[rows])
            found[f"log_loss_under_{name}"] = 1 - loss / log_loss(p[rows], y[rows])
        return found

    reasons = dict.fromkeys(gains(np.arange(len(y))), ONE_OUTCOME)
    paired = bootstrap_many(gains, len(y), clusters, undefined=reasons, source=source)
    result["gains"] = {name: estimate.as_json() for name, estimate in paired.items()}
    result["ece_noise_floor"] = ece_noise_floor(ours)
    return result


def curves(
    methods: Mapping[str, Chances | str], correct: Sequence[bool], source: Source
) -> dict[str, Any]:
    """The points of the reliability diagram and of accuracy against coverage, by method."""
    drawn = {name: p for name, p in methods.items() if not isinstance(p, str)}
    del drawn["base_rate"]
    return {
        "reliability": {
            name: [
                vars(one) | {"observed": one.observed.as_json()}
                for one in reliability(p, correct, source=source)
            ]
            for name, p in drawn.items()
        },
        "coverage": {
            name: [
                {"share": share, "accuracy": accuracy.as_json()}
                for share, accuracy in accuracy_by_coverage(p, correct, source=source)
            ]
            for name, p in drawn.items()
        },
    }
