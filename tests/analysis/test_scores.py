import numpy as np
import pytest
from sklearn import metrics

from analysis import calibration
from analysis.classification import classification_scores, confusion

RNG = np.random.default_rng(0)
P = RNG.uniform(0.02, 0.98, 500).round(2)
Y = RNG.random(500) < P


def test_calibration_scores_equal_scikit_learn():
    scores = calibration.calibration_scores(P, Y)
    assert scores["auroc"].value == pytest.approx(metrics.roc_auc_score(Y, P))
    assert scores["log_loss"].value == pytest.approx(metrics.log_loss(Y, P))
    assert scores["brier"].value == pytest.approx(metrics.brier_score_loss(Y, P))
    assert all(score.low < score.value < score.high for score in scores.values())


def test_calibration_errors_by_hand():
    p, y = [0.1, 0.1, 0.1, 1.0], [0, 0, 1, 0]
    assert calibration.ece(p, y) == pytest.approx(3 / 4 * (1 / 3 - 0.1) + 1 / 4)
    assert calibration.mce(p, y) == 1
    assert [(b.predicted, b.observed.n) for b in calibration.reliability(p, y)] == [
        (pytest.approx(0.1), 3),
        (1, 1),
    ]
    curve = calibration.accuracy_by_coverage(p, y)
    assert [(share, accuracy.value) for share, accuracy in curve] == [(0.25, 0), (1, 0.25)]


def test_a_calibrated_model_scores_near_its_noise_floor():
    # 20 bins of 25 coin tosses: the mean absolute gap of each is sqrt(2 p (1 - p) / (25 pi)).
    p = np.repeat(np.arange(20) / 20 + 0.025, 25)
    expected = np.sqrt(2 * p * (1 - p) / (25 * np.pi)).mean()
    assert calibration.ece_noise_floor(p) == pytest.approx(expected, rel=0.05)


def test_auroc_needs_both_outcomes():
    scores = calibration.calibration_scores([0.2, 0.9], [1, 1])
    assert scores["auroc"].reason == calibration.ONE_OUTCOME


def test_classification_scores_equal_scikit_learn():
    rng = np.random.default_rng(1)
    truth = rng.choice(list("abc"), 200, p=[0.7, 0.2, 0.1]).tolist()
    guess = np.where(rng.random(200) < 0.6, truth, rng.choice(list("abcd"), 200)).tolist()
    scores = classification_scores(truth, guess)
    assert scores["accuracy"].value == metrics.accuracy_score(truth, guess)
    for average in ("macro", "weighted"):
        expected = metrics.f1_score(truth, guess, average=average)
        assert scores[f"{average}_f1"].value == pytest.approx(expected)
    table = confusion(truth, guess)
    assert table.counts == metrics.confusion_matrix(truth, guess, labels=table.classes).tolist()
