"""What a topic classifier reads and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotation.taxonomy import OTHER, Taxonomy

CONTEXT_TURNS = 6
"""Three earlier exchanges, as in the paper."""


@dataclass(frozen=True)
class Turn:
    text: str
    context: Sequence[str] = ()
    """Earlier turns, oldest first."""

    @property
    def recent(self) -> list[str]:
        return [turn.strip() for turn in self.context if turn.strip()][-CONTEXT_TURNS:]

    @property
    def dialogue(self) -> str:
        """The recent context and the turn as one text."""
        return " ".join([*self.recent, self.text.strip()]).strip()


@dataclass(frozen=True)
class TopicPrediction:
    path: tuple[str, ...] = (OTHER,)
    """Node ids, from the topic down to a leaf."""
    path_scores: tuple[float, ...] = (1.0,)
    """The probability of each step, given the step above."""
    scores: Mapping[str, float] = field(default_factory=lambda: {OTHER: 1.0})
    """The score of every topic, by id."""

    @property
    def topic(self) -> str:
        return self.path[0]

    @property
    def topic_score(self) -> float:
        return self.path_scores[0]

    @property
    def subtopic(self) -> str | None:
        """The id of the deepest node below the topic."""
        return self.path[-1] if len(self.path) > 1 else None

    @property
    def subtopic_score(self) -> float | None:
        return self.path_scores[-1] if len(self.path) > 1 else None

    def as_columns(self, taxonomy: Taxonomy) -> dict[str, Any]:
        """The columns added to a user's row. They hold names; `predicted_id` is the node's id."""
        names = [node.name for node in taxonomy.path(self.path[-1])]
        return {
            "predicted_topic": names[0],
            "predicted_subtopic": "/".join(names[1:]) or None,
            "predicted_id": self.path[-1],
            "topic_score": round(self.topic_score, 4),
            "subtopic_score": self.subtopic_score and round(self.subtopic_score, 4),
            "topic_scores": {
                taxonomy.label(topic): round(score, 4)
                for topic, score in sorted(self.scores.items(), key=lambda pair: -pair[1])[:5]
            },
        }
