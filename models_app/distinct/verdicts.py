"""The counter as a judge of the distinct task."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.progress import Progress, silent
from annotation.tasks.base import Data
from models_app.distinct.count import count_distinct
from models_app.distinct.sets import SEVERAL, AnswerSet, Count
from models_app.embeddings import Encoder
from models_app.judges.protocol import Verdict
from models_app.nli import DEFAULT_NLI


@dataclass(frozen=True)
class CountJudge:
    method: str = "default"
    encoder: Encoder | None = None
    nli: str = DEFAULT_NLI

    def judge(self, items: Sequence[Data], progress: Progress = silent) -> list[Verdict]:
        sets = [AnswerSet.of(item) for item in items]
        counts = count_distinct(sets, self.method, self.encoder, progress, self.nli)
        return list(map(verdict_of, counts))


def is_several(count: float) -> bool:
    return count >= SEVERAL


def verdict_of(count: Count) -> Verdict:
    details = count.as_json()
    # A vote's groups hold every answer, so with one unread the verdict is the count alone.
    answer = {"clusters": None if count.unread else count.clusters, "count": count.distinct}
    reason = details.pop("reason", "")
    return Verdict(answer if count.is_known else None, reason=reason, details=details)
