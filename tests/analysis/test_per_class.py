import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

from analysis.per_class import class_scores, macro


def test_scores_equal_scikit_learns_on_the_true_classes():
    rng = np.random.default_rng(0)
    truth, predicted = rng.integers(0, 4, 200).tolist(), rng.integers(1, 5, 200).tolist()
    scores = class_scores(truth, predicted)
    expected = precision_recall_fscore_support(
        truth, predicted, labels=range(4), average="macro", zero_division=0
    )
    assert [macro(scores, name) for name in ("precision", "recall", "f1")] == pytest.approx(
        expected[:3]
    )
