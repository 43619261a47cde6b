"""New topics, suggested by the turns that fell into `other`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from annotation.taxonomy import OTHER, Taxonomy
from models_app.embeddings import Vectors, unit
from models_app.topics.clusters import clusters, word_counts
from models_app.topics.groups import SMALL_TALK
from models_app.topics.method import DEFAULT_METHOD, Method
from models_app.topics.nearest import Nearest
from models_app.topics.reader import Reader

MOST_TEXTS = 1_000
"""Clustering is quadratic, and a subject too rare to show in so many is not worth a topic."""
FEWEST_MEMBERS = 3
THEME_LIKENESS = 0.35
WORD_LIKENESS = 0.2
OWN_SHARE, MOST_WORDS = 0.3, 40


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
    model = Reader(taxonomy, encoder).nearest_for(texts)
    vectors = unit(model.encoder.encode(texts) - model.groups.origin)
    everywhere = word_counts(set(texts))
    found: dict[str, Suggestion] = {}
    for members, centre in islice(clusters(vectors), 3 * most):
        central = list(dict.fromkeys(texts[index] for index in members))
        theme = _theme(centre, model)
        if len(central) < FEWEST_MEMBERS or theme == SMALL_TALK:
            continue
        words = _words(central, everywhere, centre, model)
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


def _words(
    texts: Sequence[str], others: Counter[str], centre: Vectors, model: Nearest
) -> list[str]:
    """The words that the cluster has more of than all texts, those nearest in meaning first."""
    counts = word_counts(texts)
    own = [w for w, n in counts.most_common() if n > 1 and n >= OWN_SHARE * others[w]][:MOST_WORDS]
    if not own:
        return []
    likeness = unit(model.encoder.encode(own) - model.groups.origin) @ centre
    ranked = np.argsort(-likeness * np.log1p([counts[word] for word in own]))
    return [own[at] for at in ranked if likeness[at] > WORD_LIKENESS][:5]
