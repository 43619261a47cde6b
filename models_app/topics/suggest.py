"""New topics, suggested by the turns that fell into `other`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from annotation.taxonomy import OTHER, Taxonomy
from models_app.embeddings import Vectors, load_encoder, unit
from models_app.topics.classify import load_nearest
from models_app.topics.method import DEFAULT_METHOD, Method
from models_app.topics.nearest import SMALL_TALK, Nearest

MOST_TEXTS = 1_000
"""Clustering is quadratic, and a subject too rare to show in so many is not worth a topic."""
FEWEST_MEMBERS = 3
LINK_DISTANCE = 0.85
THEME_LIKENESS = 0.35
WORD_LIKENESS = 0.2
FILLERS = ("like", "just", "don", "really", "want", "know", "going", "gonna", "got", "need", "lol")


@dataclass(frozen=True)
class Suggestion:
    name: str
    share: float
    """Of the turns in `other`."""
    words: list[str]
    examples: list[str]


def suggest_topics(
    texts: Sequence[str], taxonomy: Taxonomy, method: Method = DEFAULT_METHOD, most: int = 8
) -> list[Suggestion]:
    """Cluster the texts and name each cluster, largest first. Small talk is no topic."""
    order = np.random.default_rng(0).permutation(len(texts))[:MOST_TEXTS]
    texts = [texts[index] for index in order]
    if len(set(texts)) < FEWEST_MEMBERS:
        return []
    encoder = (method if method.name == "default" else DEFAULT_METHOD).model_name
    model = load_nearest(taxonomy, load_encoder(encoder))
    vectors = unit(model.encoder.encode(texts) - model.groups.origin)
    clustering = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=LINK_DISTANCE
    )
    labels = clustering.fit_predict(vectors)
    found: dict[str, Suggestion] = {}
    for label in np.argsort(-np.bincount(labels), kind="stable")[: 3 * most]:
        members = np.flatnonzero(labels == label)
        centre = unit(vectors[members].mean(axis=0))
        central = [texts[index] for index in members[np.argsort(-vectors[members] @ centre)]]
        central = list(dict.fromkeys(central))
        theme = _theme(centre, model)
        if len(central) < FEWEST_MEMBERS or theme == SMALL_TALK:
            continue
        words = _words(central, centre, model)
        name = theme.removeprefix(f"{OTHER}/") or next(iter(words), "")
        if name and not model.taxonomy.find(name):
            examples = [" ".join(text.split())[:200] for text in central[:5]]
            found.setdefault(name, Suggestion(name, len(members) / len(texts), words, examples))
    return list(found.values())[:most]


def _theme(centre: Vectors, model: Nearest) -> str:
    """The built-in theme that a cluster plainly is, if any: a better name than its best word."""
    likeness = {name: g.likeness(centre[None])[0] for name, g in model.groups.themes.items()}
    best = max(likeness, key=likeness.__getitem__, default="")
    return best if best and likeness[best] > THEME_LIKENESS else ""


def _words(texts: Sequence[str], centre: Vectors, model: Nearest) -> list[str]:
    """The cluster's common words, those nearest to it in meaning first."""
    counter = CountVectorizer(
        stop_words=[*ENGLISH_STOP_WORDS, *FILLERS],
        token_pattern=r"[^\W\d_]{3,30}",
        binary=True,
        max_features=20,
    )
    try:
        counts = counter.fit_transform(texts).sum(axis=0).A1
    except ValueError:  # Nothing but stop words.
        return []
    words = counter.get_feature_names_out().tolist()
    likeness = unit(model.encoder.encode(words) - model.groups.origin) @ centre
    ranked = np.argsort(-likeness * np.log1p(counts))
    return [words[at] for at in ranked if counts[at] > 1 and likeness[at] > WORD_LIKENESS][:5]
