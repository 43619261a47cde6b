"""Questions and answers as points in a plane, for the paper's Figure 7."""

from collections.abc import Mapping

import numpy as np

from analysis.figures.ellipses import Point
from models_app.distinct.sets import AnswerSet
from models_app.embeddings import Encoder

MOST_ANSWERS = 24


def project(sets: Mapping[str, AnswerSet], encoder: Encoder) -> dict[str, list[Point]]:
    """Each set's texts on the first two principal components of them all. Questions are hollow."""
    texts = [
        (name, text[:300], hollow)
        for name, each in sets.items()
        for hollow, own in ((False, each.answers), (True, each.questions))
        for text in own[:MOST_ANSWERS]
    ]
    vectors = encoder.encode([text.strip() or "…" for _, text, _ in texts])
    left, lengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    plane = np.pad(left * lengths, ((0, 0), (0, 1)))[:, :2].astype(float).round(4)
    points: dict[str, list[Point]] = {name: [] for name in sets}
    for (name, text, hollow), (x, y) in zip(texts, plane.tolist(), strict=True):
        points[name].append({"x": x, "y": y, "text": text, "hollow": hollow})
    return points
