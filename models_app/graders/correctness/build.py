"""Fits the shipped trees and heads, on EVOUNA, MTRAG and the written examples.

python -m models_app.graders.correctness.build JUDGEMENTS.jsonl MTRAG_FOLDER
"""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from models_app.graders.correctness.constructed import Example, constructed
from models_app.graders.correctness.examples import WRITTEN, read_mtrag, read_written
from models_app.graders.correctness.features import FEATURES, features
from models_app.graders.correctness.heads import HEADS, INPUTS
from models_app.graders.correctness.meaning import Reader
from models_app.graders.correctness.measures import Measures
from models_app.graders.correctness.trees import Node, Trees
from models_app.graders.correctness.words import TREES, Glance, glance, plainly
from models_app.graders.evouna import read_evouna
from models_app.graders.refit import fold_of

CONSTRUCTED_WEIGHT, FOLDS = 0.2, 3


def fit_trees(judged: Sequence[Example]) -> Trees:
    shortest = sorted(judged, key=lambda example: -len(example[0].answer))
    right = {a.question: a for a, correct in shortest if correct and len(a.answer.split()) <= 5}
    made = constructed(sorted(right.values(), key=lambda answered: answered.question))
    rows = np.array([features(plainly(answered)[0]) for answered, _ in [*judged, *made]])
    model = HistGradientBoostingClassifier(
        max_iter=200,
        learning_rate=0.06,
        max_depth=6,
        l2_regularization=1.0,
        monotonic_cst=list(FEATURES.values()),
        early_stopping=False,
        random_state=0,
    ).fit(
        rows,
        [correct for _, correct in [*judged, *made]],
        sample_weight=[1.0] * len(judged) + [CONSTRUCTED_WEIGHT] * len(made),
    )
    # scikit-learn has no public export for these trees, so the copy is checked against it.
    trees = Trees(
        model._baseline_prediction.item(), [_node(tree.nodes, 0) for (tree,) in model._predictors]
    )
    np.testing.assert_allclose(trees.log_odds(rows), model.decision_function(rows), atol=0.01)
    return trees


def _node(nodes: Any, at: int) -> Node:
    node = nodes[at]
    if node["is_leaf"]:
        return round(float(node["value"]), 4)
    low, high = _node(nodes, node["left"]), _node(nodes, node["right"])
    return [int(node["feature_idx"]), float(node["num_threshold"]), low, high]


def fit_heads(judged: Sequence[Example], mtrag: Path) -> dict[str, dict[str, float]]:
    """On what the trees leave open. EVOUNA's answers are seen through trees that never saw them."""
    rows: list[tuple[Glance, str]] = []
    for fold in range(FOLDS):
        own = [one for one in judged if fold_of(one[0].question, FOLDS) == fold]
        trees = fit_trees([one for one in judged if fold_of(one[0].question, FOLDS) != fold])
        glances = glance([answered for answered, _ in own], trees)
        rows += zip(glances, ("CORRECT" if right else "WRONG" for _, right in own), strict=True)
    classed = read_written(WRITTEN.read_text(encoding="utf-8"))
    for answered, right, row in read_mtrag(mtrag, test=False):
        faultless = float(row["faithfulness"]) == 4
        classed.append((answered, "WRONG" if not right else "RIGHT" if faultless else "CORRECT"))
    rows += zip(glance([one for one, _ in classed]), (label for _, label in classed), strict=True)
    return _heads([row for row in rows if not row[0].settled])


def _heads(rows: Sequence[tuple[Glance, str]]) -> dict[str, dict[str, float]]:
    reader = Reader()
    cases = reader.first(enumerate(one for one, _ in rows))
    golds = Counter(case.owner for case in cases)
    # Of a right answer with several gold ones, it is not known which of them it gives.
    cases = [case for case in cases if golds[case.owner] == 1 or rows[case.owner][1] == "WRONG"]
    reader.second(cases)
    short, long = (
        [(case.found, rows[case.owner][1]) for case in cases if case.compared.is_long == is_long]
        for is_long in (False, True)
    )
    sure = [(found, label == "EXTRA") for found, label in long if label in ("RIGHT", "EXTRA")]
    return {
        "first": _regression("first", [(found, label != "WRONG") for found, label in short]),
        "sentence": _regression("sentence", [(found, label != "WRONG") for found, label in short]),
        "long": _regression("long", [(found, label != "WRONG") for found, label in long]),
        "extra": _regression("extra", sure),
    }


def _regression(head: str, rows: Sequence[tuple[Measures, bool]]) -> dict[str, float]:
    inputs = [[found[name] for name in INPUTS[head]] for found, _ in rows]
    model = LogisticRegression(C=3, max_iter=1000).fit(inputs, [label for _, label in rows])
    weights = [model.intercept_[0], *model.coef_[0]]
    return {n: round(float(w), 3) for n, w in zip(["bias", *INPUTS[head]], weights, strict=True)}


if __name__ == "__main__":
    evouna = read_evouna(Path(sys.argv[1]), test=False)
    fitted = fit_trees(evouna)
    shipped = {"features": list(FEATURES), "bias": fitted.bias, "trees": fitted.trees}
    TREES.write_text(json.dumps(shipped, separators=(",", ":")) + "\n", encoding="utf-8")
    heads = fit_heads(evouna, Path(sys.argv[2]))
    HEADS.write_text(json.dumps(heads, indent=1) + "\n", encoding="utf-8")
