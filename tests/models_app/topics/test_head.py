import numpy as np

from annotation.taxonomy import from_text
from models_app.embeddings import unit
from models_app.topics.head import Head, fit_head
from models_app.topics.nearest import Reading, decide

TAXONOMY = from_text("[a, b]")


def guessing(features):
    scores = {"a": 0.5, "b": 0.4, "other": 0.1}
    columns = {key: np.full(len(features), np.log(score)) for key, score in scores.items()}
    return Reading(unit(features), columns, [False] * len(features))


def test_a_head_that_wins_is_used():
    features = np.random.default_rng(0).normal(size=(80, 4))
    labels = ["a" if row[0] > 0 else "b" for row in features]
    fit = fit_head(guessing(features), labels, list(map(str, range(80))), TAXONOMY)
    assert fit.trials[0].used
    assert fit.trials[0].fitted_accuracy > 0.9
    new = Head.from_json(fit.head.as_json()).apply(guessing(np.eye(4)[:1] * [[1], [-1]]))
    assert [p.topic for p in decide(new, TAXONOMY, None)] == ["a", "b"]


def test_a_head_that_only_memorises_its_clusters_is_not():
    rng = np.random.default_rng(1)
    features = np.repeat(rng.normal(size=(30, 200)), 4, axis=0)
    labels = np.repeat(["a"] * 18 + ["b"] * 12, 4).tolist()
    by_cluster = fit_head(guessing(features), labels, [str(n // 4) for n in range(120)], TAXONOMY)
    by_row = fit_head(guessing(features), labels, list(map(str, range(120))), TAXONOMY)
    assert by_row.trials[0].used
    assert not by_cluster.trials[0].used
    assert not by_cluster.head.weights
