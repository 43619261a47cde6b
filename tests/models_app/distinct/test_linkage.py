import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from models_app.distinct.linkage import link, renumber
from models_app.embeddings import unit


def cosine(vectors, sizes=None):
    def distances(chosen):
        if sizes is not None:
            sizes.append(len(chosen))
        return 1 - vectors[chosen] @ vectors[chosen].T

    return distances


@pytest.mark.parametrize("seed", range(10))
def test_within_a_block_it_is_scipys_average_linkage(seed):
    vectors = unit(np.random.default_rng(seed).normal(size=(30, 4)))
    expected = fcluster(linkage(vectors, "average", "cosine"), 0.5, "distance")
    assert link(vectors, cosine(vectors), 0.5) == renumber(expected)


def test_blocks_find_the_same_groups_in_about_linear_work():
    random = np.random.default_rng(0)
    truth = random.integers(150, size=3000)
    vectors = unit(random.normal(size=(150, 64))[truth] + 0.2 * random.normal(size=(3000, 64)))
    sizes = []
    assert link(vectors, cosine(vectors, sizes), 0.3, block=300) == renumber(truth)
    assert max(sizes) <= 300
    assert sum(sizes) < 2 * 3000


def test_two_tight_groups_stay_apart_though_within_the_threshold():
    vectors = unit(np.array([[1, 0.0]] * 4 + [[1, 1.0]] * 4))
    assert set(link(vectors, cosine(vectors), 0.5)) == {0}
    assert link(vectors, cosine(vectors), 0.5, gap=0.15) == [0] * 4 + [1] * 4
