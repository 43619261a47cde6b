"""Texts that say much the same."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import regex
from numpy.typing import NDArray
from sklearn.cluster import AgglomerativeClustering

from models_app.embeddings import Vectors, unit

LINK_DISTANCE = 0.85
WORD = regex.compile(
    r"\p{Han}{2,4}|[\p{Katakana}ー]{2,30}|[\p{L}\p{M}--\p{Han}--\p{Hiragana}]{3,30}", regex.V1
)


def clusters(vectors: Vectors) -> Iterator[tuple[NDArray[np.intp], Vectors]]:
    """Each cluster's rows, the most central first, and its centre. The largest comes first.

    The vectors are of length 1, less what they all have in common. The cost is quadratic.
    """
    clustering = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=LINK_DISTANCE
    )
    labels = clustering.fit_predict((1 - vectors @ vectors.T).clip(0))
    for label in np.argsort(-np.bincount(labels), kind="stable"):
        members = np.flatnonzero(labels == label)
        centre = unit(vectors[members].mean(axis=0))
        yield members[np.argsort(-vectors[members] @ centre)], centre


def words_in(text: str) -> list[str]:
    """Each once. Chinese and Japanese have no spaces, so there a word is a run of one script."""
    return list(dict.fromkeys(WORD.findall(text.casefold())))


def word_counts(texts: Iterable[str]) -> Counter[str]:
    """In how many of the texts each word is."""
    return Counter(word for text in texts for word in words_in(text))
