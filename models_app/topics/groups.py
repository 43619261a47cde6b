"""Which phrases stand for each node of a taxonomy, and which for `other`.

A node has its name, description and examples, those of the nodes below it, and Sayso's own
phrases for the same id. The built-in subjects that a taxonomy leaves out go, phrase by phrase,
to a topic of the user's that resembles them, or else stand for `other`.

The constants were chosen on the development halves of `benchmarks.topics`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.progress import Progress, silent
from annotation.taxonomy import OTHER, Node, Taxonomy, default_taxonomy
from models_app.embeddings import Encoder, Vectors, unit
from models_app.topics.phrases import builtin_phrases, cached_vectors, own_phrases

NEAREST = 3
CENTRE_WEIGHT = 0.15
BARE_BONUS = 0.16
"""A bare name is less like a sentence than sentences are, and would always lose to them."""
ADOPTED = 0.18
"""A built-in phrase this much like a topic of the user's becomes one of its phrases."""
COVERED = 0.15
"""A built-in phrase this much like a topic of the user's no longer stands for `other`."""
CHATTY = 0.63
"""Small talk has no subject, so to an encoder it is a little like any short name. Only a topic
whose likeness to those phrases and to the words "small talk" adds up to this takes it over."""

SMALL_TALK = f"{OTHER}/small talk"


@dataclass(frozen=True)
class Group:
    """The vectors of the phrases that stand for one node or one theme."""

    vectors: Vectors
    bonus: float = 0.0

    def likeness(self, texts: Vectors) -> Vectors:
        """Mostly the mean cosine to the nearest few phrases, partly that to their centre."""
        count = min(NEAREST, (len(self.vectors) + 3) // 4)
        nearest = np.sort(texts @ self.vectors.T, axis=1)[:, -count:].mean(axis=1)
        centre = texts @ unit(self.vectors.mean(axis=0))
        return np.asarray((1 - CENTRE_WEIGHT) * nearest + CENTRE_WEIGHT * centre + self.bonus)


@dataclass(frozen=True)
class Groups:
    origin: Vectors
    """What all phrases have in common, which says nothing about a topic."""
    nodes: dict[str, Group]
    themes: dict[str, Group]
    """What `other` stands for."""


def make_groups(taxonomy: Taxonomy, encoder: Encoder, progress: Progress = silent) -> Groups:
    builtin, default = builtin_phrases(), default_taxonomy()
    stock = [text for texts in builtin.values() for text in texts]
    stock += [text for node in default.walk() for text in own_phrases(node, default)]
    stock_vectors = cached_vectors(encoder, stock, progress)
    origin = stock_vectors.mean(axis=0)
    known = dict(zip(stock, stock_vectors, strict=True))
    own = {node.id: own_phrases(node, taxonomy) for node in taxonomy.walk()}
    if new := [text for texts in own.values() for text in texts if text not in known]:
        known.update(zip(new, encoder.encode(new), strict=True))

    def vectors(texts: Sequence[str]) -> Vectors:
        return unit(np.stack([known[text] for text in texts]) - origin)

    def phrases(node: Node) -> Vectors:
        return vectors([text for part in node.walk() for text in own[part.id] + lent[part.id]])

    def bonus(node: Node) -> float:
        sentences = sum(len(part.examples) + len(lent[part.id]) for part in node.walk())
        sentences += denied[node.id]  # A name that is like small talk is like any sentence.
        return 0.0 if node.id in (*builtin, OTHER) else BARE_BONUS / (1 + (sentences / 4) ** 2)

    lent, left_out = _share_out(taxonomy)
    users = {t.id: Group(phrases(t)) for t in taxonomy.topics if t.id not in (*builtin, OTHER)}
    themes, denied = {}, Counter[str]()
    for name, texts in left_out.items():
        subject = vectors(texts)
        owners, free = _claims(subject, users)
        if name == SMALL_TALK and users:
            title = unit(encoder.encode([name.partition("/")[2]]) - origin)
            chatty = {
                topic: group
                for topic, group in users.items()
                if _fit(subject, group).mean() + group.likeness(title)[0] > CHATTY
            }
            denied.update(owner for owner in owners if owner and owner not in chatty)
            owners, free = _claims(subject, chatty)
        for text, owner in zip(texts, owners, strict=True):
            if owner:
                lent[owner].append(text)
        if 2 * sum(free) > len(texts):
            themes[name] = Group(subject[free])
    nodes = {node.id: Group(phrases(node), bonus(node)) for node in taxonomy.walk()}
    return Groups(origin, nodes, themes)


def _share_out(taxonomy: Taxonomy) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The built-in phrases by the node that has their id, and the rest by subject."""
    lent: dict[str, list[str]] = defaultdict(list)
    left_out: dict[str, list[str]] = defaultdict(list)
    for key, texts in builtin_phrases().items():
        topic = key.partition("/")[0]
        home = key if taxonomy.get(key) else topic
        if taxonomy.get(home) and home != OTHER:
            lent[home] += texts
        else:
            left_out[key if topic == OTHER else topic] += texts
    return lent, left_out


def _claims(subject: Vectors, users: dict[str, Group]) -> tuple[list[str | None], list[bool]]:
    """For each phrase of a subject: the topic that adopts it, and whether none comes near it."""
    if not users:
        return [None] * len(subject), [True] * len(subject)
    each = np.stack([group.likeness(subject) for group in users.values()])
    fit = np.stack([_fit(subject, group) for group in users.values()])
    ids = list(users)
    owners = [ids[column.argmax()] if column.max() > ADOPTED else None for column in fit.T]
    return owners, (np.maximum(each, fit).max(axis=0) < COVERED).tolist()


def _fit(subject: Vectors, topic: Group) -> Vectors:
    """How like a topic each phrase is, both alone and as part of its subject."""
    centre = unit(subject.mean(axis=0, keepdims=True))
    return (topic.likeness(subject) + topic.likeness(centre)) / 2
