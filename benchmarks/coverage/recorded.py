"""Real judges and real votes: each draw is a study of its own, with another seed."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.utils import timezone

from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study
from annotation.actions.votes import NewVote, add_votes
from annotation.files.reading import read_rows
from annotation.models import Study
from annotation.tasks.base import Answer
from models_app.judges.protocol import Verdict
from models_app.models.runs import Prediction, Run
from reports.sampling import draw_sample
from reports.study.data import StudyData
from reports.study.estimates import Sources
from reports.study.results import Results
from reports.study.tasks.base import report_for


@dataclass(frozen=True)
class Recorded:
    """`sizes` are those of the samples, in clusters. `figure` starts the names to score."""

    task: str
    config: dict[str, Any]
    items: list[NewItem]
    verdicts: dict[str, Verdict]
    votes: dict[str, list[tuple[str, Answer]]]
    figure: str
    sizes: tuple[int, ...]

    def study(self, seed: int) -> Study:
        study = create_study("s", self.task, config=self.config, seed=seed, votes_per_item=2)
        add_items(study, self.items)
        now = timezone.now()
        run = Run.objects.create(
            study=study, kind="grading", task=self.task, finished_at=now, in_use_since=now
        )
        ids = study.items.values_list("pk", "key")
        Prediction.objects.bulk_create(Prediction.of(run, pk, self.verdicts[k]) for pk, k in ids)
        return study

    def figures(self, study: Study, size: int | None) -> Iterator[tuple[str, Sources]]:
        """After people's recorded votes on a sample of this size, or else on every item."""
        items = draw_sample(study, size).items if size else study.items
        asked = items.values_list("pk", "key")
        add_votes(study, (NewVote(pk, *vote) for pk, key in asked for vote in self.votes[key]))
        results = Results(StudyData(study), report_for(study.task_type).panels)
        for bot, figures in results.figures.items():
            for name, sources in figures.items():
                if name.startswith(self.figure):
                    yield f"{bot} {name}", sources


def _rows(path: Path) -> list[Any]:
    return [row.values for row in read_rows(path)]


def mtrag(data: Path, whole_conversations: bool) -> Recorded:
    """The recorded faithfulness score, from 0 to 1, is stretched onto people's 1 to 4."""
    rows = _rows(data / "mtrag/answers.jsonl")
    items, verdicts, votes = [], {}, {row["id"]: list[tuple[str, Answer]]() for row in rows}
    for row in rows:
        turn = row["id"].removesuffix(row["bot"])
        cluster = row["conversation_id"] if whole_conversations else turn
        items.append(
            NewItem(row["id"], {"text": row["answer"], "bot": row["bot"]}, cluster=cluster)
        )
        score = row["recorded_faithfulness_judge"]
        verdicts[row["id"]] = Verdict(
            None if score is None else {"faithfulness": 1 + 3 * float(score)}
        )
    for vote in _rows(data / "mtrag/votes.jsonl"):
        if vote.get("faithfulness") is not None:
            votes[vote["item"]].append(
                (vote["annotator"], {"faithfulness": int(vote["faithfulness"])})
            )
    config = {"questions": [{"name": "faithfulness", "kind": "scale", "min": 1, "max": 4}]}
    sizes = (6, 10) if whole_conversations else (40, 80)
    return Recorded("rubric", config, items, verdicts, votes, "faithfulness:mean", sizes)


def pandalm(data: Path) -> Recorded:
    def answer(pick: str) -> Answer:
        return {"choice": pick if pick in ("A", "B") else "both"}

    rows = _rows(data / "pandalm/pairs.jsonl")
    fields = ("a", "b", "bot_a", "bot_b")
    items = [
        NewItem(r["id"], {n: r[n] for n in fields} | {"context": [r["context"]]}) for r in rows
    ]
    verdicts = {r["id"]: Verdict(r["recorded_pick"] and answer(r["recorded_pick"])) for r in rows}
    votes = {r["id"]: [(f"p{n}", answer(v)) for n, v in enumerate(r["votes"])] for r in rows}
    return Recorded("compare", {}, items, verdicts, votes, "win_rate=", (30, 60))
