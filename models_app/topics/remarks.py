"""Remarks on answers, grouped by what they find wrong and not by what the answers are about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.progress import Progress, silent
from models_app.embeddings import Encoder, Vectors, unit
from models_app.sentences import split_plain
from models_app.topics.clusters import WORD, clusters, word_counts, words_in

ALIKE = 0.5
"""Two remarks with this cosine are neighbours."""
BELONGS = 0.4
"""A remark that is less like its cluster's centre is of no kind."""
SAME = 0.62
"""Two clusters whose remarks have this cosine on average are one kind."""
SHARED_WORDS = 0.4
NAMED, NAMING = 20, 12
"""So many of the largest kinds are named, each from so many of its central remarks."""


@dataclass(frozen=True)
class Kind:
    members: list[int]
    """Positions among the remarks, the most typical first."""
    name: tuple[int, int] | None = None
    """The start and end of the sentence in the first of them that says it best."""


def kinds_of(
    remarks: Sequence[str], subjects: Sequence[str], encoder: Encoder, progress: Progress = silent
) -> list[Kind]:
    """Every remark is in one kind, if only its own. `subjects` has the text of each one's item."""
    taken = subject_words(remarks, subjects)
    plain = encoder.encode([_without(taken, one) for one in remarks], progress)
    # Weighted so that one very common kind does not pass for what all remarks have in common.
    origin = np.average(plain, axis=0, weights=1 / (plain @ plain.T > ALIKE).sum(axis=1).clip(1))
    vectors, usual = unit(plain - origin), word_counts(remarks)

    def general(text: str) -> float:
        """Words that other remarks have are in the team's language, and not about one item."""
        words = words_in(text)
        return 0 if taken & set(words) else float(np.mean([usual[w] > 1 for w in words] or [False]))

    def named(members: list[int]) -> Kind:
        centre = unit(vectors[members].mean(axis=0))
        members = sorted(members, key=lambda row: -float(vectors[row] @ centre))
        found = [(row, one) for row in members[:NAMING] for one in split_plain(remarks[row])]
        if not found:
            return Kind(members)
        texts = [one.text for _, one in found]
        shared = np.array([general(text) for text in texts])
        scores = unit(encoder.encode(texts) - origin) @ centre + SHARED_WORDS * shared
        row, best = found[int(scores.argmax())]
        return Kind([row, *(other for other in members if other != row)], (best.start, best.end))

    groups = sorted(_joined(_tight(vectors), plain), key=len, reverse=True)
    return [named(own) if at < NAMED and own[1:] else Kind(own) for at, own in enumerate(groups)]


def _tight(vectors: Vectors) -> list[list[int]]:
    groups = []
    for rows, centre in clusters(vectors):
        near = vectors[rows] @ centre >= BELONGS
        groups += [rows[near].tolist(), *([row] for row in rows[~near].tolist())]
    return sorted(filter(None, groups), key=len, reverse=True)


def _joined(groups: list[list[int]], plain: Vectors) -> list[list[int]]:
    """Where all remarks say much the same, the clusters differ only in their wording."""
    means = np.stack([plain[rows].mean(axis=0) for rows in groups])
    kept: dict[int, list[int]] = {}
    for at, rows in enumerate(groups):
        larger = list(kept)
        likeness = means[larger] @ means[at]
        if larger and likeness.max() >= SAME:
            kept[larger[int(likeness.argmax())]] += rows
        else:
            kept[at] = list(rows)
    return list(kept.values())


def subject_words(remarks: Sequence[str], subjects: Sequence[str]) -> set[str]:
    """The words that remarks take from their items, such as “refund”.

    Such a word is in the item of at least half of the remarks that have it, and that is at least
    twice its share of all items. An encoder would weigh it more than the complaint.
    """
    said, echoed, given = word_counts(remarks), Counter[str](), Counter[str]()
    for remark, subject in zip(remarks, subjects, strict=True):
        own = said.keys() & words_in(subject)
        given.update(own)
        echoed.update(own.intersection(words_in(remark)))
    return {w for w, n in echoed.items() if n / said[w] >= max(0.5, 2 * given[w] / len(remarks))}


def _without(words: set[str], remark: str) -> str:
    left: str = WORD.sub(lambda found: found[0] * (found[0].casefold() not in words), remark)
    return left if WORD.search(left) else remark
