"""How well one set of topic labels matches another. The topics page and the report share it."""

from collections.abc import Sequence
from typing import Any

from analysis.classification import classification_scores
from analysis.estimate import Estimate, Source
from analysis.rates import rate
from annotation.taxonomy import Taxonomy
from reports.topics.labels import Label

NO_SUBTOPICS = "No item has both the right topic and a subtopic in the reference."


def subtopic_hit(true: Label, said: Label, taxonomy: Taxonomy) -> bool | None:
    """None unless the topic is right. A prediction below the true node counts as that node."""
    if not true.subtopic or said.topic != true.topic:
        return None
    return any(node.id == true.subtopic for node in taxonomy.path(said.subtopic or ""))


def match_scores(
    pairs: Sequence[tuple[Label, Label]],
    clusters: Sequence[Any],
    taxonomy: Taxonomy,
    source: Source,
) -> dict[str, Estimate]:
    """`accuracy`, `macro_f1`, `weighted_f1` and `subtopic_accuracy`, of (true, said) pairs."""
    true, said = ([pair[side].topic for pair in pairs] for side in (0, 1))
    judged = enumerate(subtopic_hit(*pair, taxonomy) for pair in pairs)
    hits = {at: hit for at, hit in judged if hit is not None}
    deep = rate(
        list(hits.values()), [clusters[at] for at in hits], source=source, empty=NO_SUBTOPICS
    )
    return classification_scores(true, said, clusters, source=source) | {"subtopic_accuracy": deep}
