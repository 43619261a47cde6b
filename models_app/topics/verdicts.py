"""The topic model as a judge of the topic task."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from analysis.progress import Progress, silent
from annotation.tasks.base import Data
from annotation.taxonomy import Taxonomy
from models_app.judges.protocol import Verdict
from models_app.topics.classify import classify
from models_app.topics.head import Head
from models_app.topics.method import DEFAULT_METHOD, Method
from models_app.topics.turns import Turn


@dataclass(frozen=True)
class TopicJudge:
    taxonomy: Taxonomy
    method: Method = DEFAULT_METHOD
    head: Head | None = None

    def judge(self, items: Sequence[Data], progress: Progress = silent) -> list[Verdict]:
        turns = [Turn(item["text"], item.get("context") or ()) for item in items]
        found = classify(turns, self.taxonomy, self.method, head=self.head, progress=progress)
        return [verdict_of(each.as_columns(self.taxonomy), self.taxonomy) for each in found]


def verdict_of(columns: dict[str, Any], taxonomy: Taxonomy) -> Verdict:
    """From a prediction's columns, which name one node and score the likeliest topics."""
    path = taxonomy.path(columns["predicted_id"])
    answer = {"topic": path[0].id, "subtopic": path[-1].id if len(path) > 1 else None}
    scores = columns["topic_scores"]
    chances = {topic.id: scores[topic.name] for topic in taxonomy.topics if topic.name in scores}
    # Under a threshold, the published method scores each topic on its own.
    shares = sum(chances.values()) < 1.001
    return Verdict(answer, {"topic": chances} if shares else {}, details=columns)
