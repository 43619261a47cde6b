import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances, silhouette_samples

from models_app.distinct.bertopic import cluster_names, cluster_questions
from models_app.distinct.silhouette import silhouette_count, silhouettes


def test_silhouettes_are_scikit_learns():
    points = np.random.default_rng(0).normal(size=(8, 5))
    labels = np.array([[0, 0, 1, 1, 1, 2, 2, 3], [0, 1, 2, 3, 3, 3, 3, 3]])
    expected = [silhouette_samples(points, row) for row in labels]
    assert np.allclose(silhouettes(pairwise_distances(points), labels, 4), expected)


def test_the_mean_count_is_that_of_a_plain_loop_over_scikit_learn():
    random = np.random.default_rng(3)
    points = random.normal(size=(3, 6))[[0, 0, 0, 1, 1, 1, 2, 2]] + 0.2 * random.normal(size=(8, 6))

    def above(k, seed):
        scores = silhouette_samples(points, KMeans(k, random_state=seed).fit_predict(points))
        return (scores > scores.mean()).sum()

    plain = [max(range(2, 8), key=lambda k: above(k, seed)) for seed in range(10)]
    assert silhouette_count(points)[0] == pytest.approx(np.mean(plain), abs=0.4)


@pytest.mark.parametrize("points", [np.ones((1, 3)), np.eye(2), np.ones((8, 3))])
def test_with_no_k_to_try_the_count_is_one(points):
    assert silhouette_count(points) == (1, [0] * len(points))


def test_questions_are_clustered_and_named():
    noise = 0.01 * np.random.default_rng(0).normal(size=(10, 8))
    assert cluster_questions(np.eye(8)[[0, 1] * 5] + noise) == [0, 1] * 5
    names = cluster_names([["favorite band", "which band"], ["favorite food", "what food"]])
    assert names == ["band favorite", "food favorite"]
