"""Fits the shipped trees: python -m models_app.graders.correctness.build JUDGEMENTS.jsonl"""

import json
import re
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from sklearn.ensemble import HistGradientBoostingClassifier

from models_app.graders.correctness.constructed import Example, constructed
from models_app.graders.correctness.features import FEATURES, features
from models_app.graders.correctness.grader import SHIPPED
from models_app.graders.correctness.lexicon import WORDS
from models_app.graders.correctness.terms import terms
from models_app.graders.correctness.trees import Node, Trees
from models_app.graders.evouna import read_evouna

CONSTRUCTED_WEIGHT = 0.2


def common_words() -> list[str]:
    """The whole words in BERT's vocabulary (Apache-2.0), which lists the most frequent first."""
    listed = Path(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "vocab.txt"))
    whole = re.findall(r"^[a-z]{2,}$", listed.read_text(encoding="utf-8"), re.MULTILINE)
    return list(dict.fromkeys(term.text for word in whole for term in terms(word)))


def fit_trees(judged: Sequence[Example]) -> Trees:
    shortest = sorted(judged, key=lambda example: -len(example[0].answer))
    right = {a.question: a for a, correct in shortest if correct and len(a.answer.split()) <= 5}
    made = constructed(sorted(right.values(), key=lambda answered: answered.question))
    rows = np.array([features(answered) for answered, _ in [*judged, *made]])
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


if __name__ == "__main__":
    WORDS.write_text("\n".join(textwrap.wrap(" ".join(common_words()), 100)) + "\n", "utf-8")
    fitted = fit_trees(read_evouna(Path(sys.argv[1]), test=False))
    shipped = {"features": list(FEATURES), "bias": fitted.bias, "trees": fitted.trees}
    SHIPPED.write_text(json.dumps(shipped, separators=(",", ":")) + "\n", encoding="utf-8")
