"""Steps 3 and 4 as published: questions clustered as in BERTopic, and far answers dropped.

PCA stands in for UMAP, as BERTopic allows. Its smallest cluster of 10 is larger than the paper's
groups, so here it is 3.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from models_app.distinct.linkage import Matrix, renumber

DIMENSIONS = 5
SMALLEST_CLUSTER = 3
NEAR_THE_QUESTION = 0.5
NAME_WORDS = 3


def cluster_questions(vectors: Matrix) -> list[int]:
    """Each question's cluster. An outlier is alone in its own."""
    if len(vectors) < SMALLEST_CLUSTER:
        return list(range(len(vectors)))
    if np.allclose(vectors, vectors[0], atol=1e-5):
        return [0] * len(vectors)
    reduced = PCA(min(DIMENSIONS, *vectors.shape), random_state=0).fit_transform(vectors)
    labels = HDBSCAN(min_cluster_size=SMALLEST_CLUSTER, copy=True).fit_predict(reduced)
    if (labels < 0).all():  # HDBSCAN never returns the whole batch as one cluster unless asked.
        single = HDBSCAN(min_cluster_size=SMALLEST_CLUSTER, allow_single_cluster=True, copy=True)
        labels = single.fit_predict(reduced)
    return renumber(label if label >= 0 else -1 - at for at, label in enumerate(labels.tolist()))


def cluster_names(clusters: Sequence[Sequence[str]]) -> list[str]:
    """Each cluster's leading words by c-TF-IDF: tf · log(1 + mean cluster length / frequency)."""
    words = CountVectorizer(stop_words="english")
    documents = [" ".join(questions) for questions in clusters]
    if not any(map(words.build_analyzer(), documents)):
        return [""] * len(clusters)
    counts = words.fit_transform(documents)
    rarity = np.log1p(counts.sum() / len(clusters) / np.asarray(counts.sum(axis=0)))
    weights = normalize(counts, "l1").multiply(rarity).tocsr()
    vocabulary = words.get_feature_names_out()
    return [
        " ".join(vocabulary[row.indices[np.argsort(-row.data, kind="stable")[:NAME_WORDS]]])
        for row in weights
    ]


def near_enough(question: Matrix, answers: Matrix) -> list[bool]:
    near: list[bool] = (answers @ question >= NEAR_THE_QUESTION).tolist()
    return near
