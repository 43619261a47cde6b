"""The topic model as a judge of the topic task."""

from typing import Any

from annotation.taxonomy import Taxonomy
from models_app.judges.protocol import Verdict


def verdict_of(columns: dict[str, Any], taxonomy: Taxonomy) -> Verdict:
    """From a prediction's columns, which name one node and score the likeliest topics."""
    path = taxonomy.path(columns["predicted_id"])
    answer = {"topic": path[0].id, "subtopic": path[-1].id if len(path) > 1 else None}
    scores = columns["topic_scores"]
    chances = {topic.id: scores[topic.name] for topic in taxonomy.topics if topic.name in scores}
    # Under a threshold, the published method scores each topic on its own.
    shares = sum(chances.values()) < 1.001
    return Verdict(answer, {"topic": chances} if shares else {}, details=columns)
