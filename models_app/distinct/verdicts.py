"""The counter as a judge of the distinct task."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.progress import Progress, silent
from annotation.tasks.base import Data
from models_app.distinct.count import count_distinct
from models_app.distinct.sets import SEVERAL, AnswerSet, Count
from models_app.embeddings import Encoder
from models_app.judges.protocol import Verdict

ALONE = "One answer alone is neither consistent nor inconsistent."


@dataclass(frozen=True)
class CountJudge:
    method: str = "default"
    encoder: Encoder | None = None

    def judge(self, items: Sequence[Data], progress: Progress = silent) -> list[Verdict]:
        sets = [AnswerSet.of(item) for item in items]
        return list(map(verdict_of, count_distinct(sets, self.method, self.encoder, progress)))


def is_several(count: float) -> bool:
    return count >= SEVERAL


def verdict_of(count: Count) -> Verdict:
    if len(count.clusters) < 2:
        return Verdict(None, reason=ALONE, details=count.as_json() | {"predicted_distinct": None})
    return Verdict({"clusters": count.clusters, "count": count.distinct}, details=count.as_json())
