"""Real judges and real votes: each draw is a study of its own, with another seed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study
from annotation.actions.votes import NewVote, add_votes
from annotation.files.options import Options
from annotation.files.reading import read_rows
from annotation.files.source import Source
from annotation.models import Study
from annotation.tasks.base import Answer
from annotation.transfer.predictions import import_predictions
from reports.sampling import draw_sample
from reports.study.data import StudyData
from reports.study.estimates import Sources
from reports.study.results import Results
from reports.study.tasks.base import report_for


@dataclass(frozen=True)
class Recorded:
    """`sizes` are those of the samples, in clusters. `columns` finds the verdicts in `file`.

    Figures whose names start with `figure` are scored.
    """

    task: str
    config: dict[str, Any]
    items: list[NewItem]
    file: Path
    columns: dict[str, str]
    votes: dict[str, list[tuple[str, Answer]]]
    figure: str
    sizes: tuple[int, ...]

    def study(self, seed: int) -> Study:
        study = create_study("s", self.task, config=self.config, seed=seed, votes_per_item=2)
        add_items(study, self.items)
        import_predictions(study, Source(self.file), Options(mapping=self.columns))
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
    file, items, votes = data / "mtrag/answers.jsonl", [], defaultdict(list)
    for row in _rows(file):
        turn = row["id"].removesuffix(row["bot"])
        cluster = row["conversation_id"] if whole_conversations else turn
        items.append(NewItem(row["id"], {"text": row["answer"], "bot": row["bot"]}, {}, cluster))
    for vote in _rows(data / "mtrag/votes.jsonl"):
        if (score := vote.get("faithfulness")) is not None:
            votes[vote["item"]].append((vote["annotator"], {"faithfulness": int(score)}))
    config = {"questions": [{"name": "faithfulness", "kind": "scale", "min": 1, "max": 4}]}
    columns = {"faithfulness": "recorded_faithfulness_judge"}
    sizes = (6, 10) if whole_conversations else (40, 80)
    return Recorded("rubric", config, items, file, columns, votes, "faithfulness:mean", sizes)


def pandalm(data: Path) -> Recorded:
    file, items, votes = data / "pandalm/pairs.jsonl", [], {}
    for row in _rows(file):
        fields = {name: row[name] for name in ("a", "b", "bot_a", "bot_b")}
        items.append(NewItem(row["id"], fields | {"context": [row["context"]]}))
        votes[row["id"]] = [(f"p{n}", {"choice": pick}) for n, pick in enumerate(row["votes"])]
    columns = {"choice": "recorded_pick"}
    return Recorded("compare", {}, items, file, columns, votes, "win_rate=", (30, 60))
