"""New topics, suggested by the turns that fell into `other`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex
from sklearn.cluster import AgglomerativeClustering

from annotation.taxonomy import OTHER, Taxonomy
from models_app.embeddings import Vectors, unit
from models_app.topics.method import DEFAULT_METHOD, Method
from models_app.topics.nearest import SMALL_TALK, Nearest
from models_app.topics.reader import Reader

MOST_TEXTS = 1_000
"""Clustering is quadratic, and a subject too rare to show in so many is not worth a topic."""
FEWEST_MEMBERS = 3
LINK_DISTANCE = 0.85
THEME_LIKENESS = 0.35
WORD_LIKENESS = 0.2
OWN_SHARE, MOST_WORDS = 0.3, 40
_WORD = regex.compile(
    r"\p{Han}{2,4}|[\p{Katakana}ー]{2,30}|[\p{L}\p{M}--\p{Han}--\p{Hiragana}]{3,30}", regex.V1
)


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
    clustering = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=LINK_DISTANCE
    )
    labels = clustering.fit_predict(vectors)
    everywhere = Counter(word for text in set(texts) for word in _words_in(text))
    found: dict[str, Suggestion] = {}
    for label in np.argsort(-np.bincount(labels), kind="stable")[: 3 * most]:
        members = np.flatnonzero(labels == label)
        centre = unit(vectors[members].mean(axis=0))
        central = [texts[index] for index in members[np.argsort(-vectors[members] @ centre)]]
        central = list(dict.fromkeys(central))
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
    counts = Counter(word for text in texts for word in _words_in(text))
    own = [w for w, n in counts.most_common() if n > 1 and n >= OWN_SHARE * others[w]][:MOST_WORDS]
    if not own:
        return []
    likeness = unit(model.encoder.encode(own) - model.groups.origin) @ centre
    ranked = np.argsort(-likeness * np.log1p([counts[word] for word in own]))
    return [own[at] for at in ranked if likeness[at] > WORD_LIKENESS][:5]


def _words_in(text: str) -> list[str]:
    """Each once. Chinese and Japanese have no spaces, so there a word is a run of one script."""
    return list(dict.fromkeys(_WORD.findall(text.casefold())))
