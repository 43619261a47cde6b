"""Made-up files for a study of any task and size, with simulated votes."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from annotation.files.writing import write_csv
from annotation.tasks.base import Example
from annotation.tasks.registry import get_task

SUBJECTS = ("history", "science", "sport", "film", "music", "places", "food", "books")


@dataclass(frozen=True)
class Files:
    task: str
    count: int
    items: Path
    votes: Path
    labels: Path
    """The votes' first question, for the commands that read `item`, `annotator` and `label`."""
    predictions: Path

    @property
    def gradable(self) -> bool:
        return self.task == "confidence"

    @property
    def sample(self) -> int:
        return self.count // 50


def write_files(folder: Path, task: str, count: int, seed: int) -> Files:
    """`count` items that vary the task's examples, each with three votes from a crowd."""
    examples = [*get_task(task).demo(), *get_task(task).onboarding()]
    rng = random.Random(seed)
    chosen = [rng.choice(examples) for _ in range(count // 2 + 1)]
    votes = list(_votes(task, examples, chosen, count, rng))
    first = get_task(task).questions[0].name
    return Files(
        task,
        count,
        _write(folder / f"{task}-items.csv", (_item(n, chosen[n // 2]) for n in range(count))),
        _write(folder / f"{task}-votes.csv", votes),
        _write(
            folder / f"{task}-labels.csv",
            ({"item": v["item"], "annotator": v["annotator"], "label": v[first]} for v in votes),
        ),
        _write(
            folder / f"{task}-predictions.csv",
            (
                {"predicted": (p := rng.random()), "label": "" if n % 5 else int(rng.random() < p)}
                for n in range(count)
            ),
        ),
    )


def _item(number: int, example: Example) -> dict[str, Any]:
    """Two bots answer each question, and no two questions read alike."""
    pair, item = number // 2, dict(example.item)
    for name, value in item.items():
        if name in ("question", "text", "a"):
            item[name] = f"{value} ({pair})"
    if "answer" in item or "answers" in item:
        item["bot"] = f"bot-{number % 2}"
    return {"id": f"q{number}", **item, "cluster": pair, "subject": SUBJECTS[pair % len(SUBJECTS)]}


def _votes(
    task: str, examples: list[Example], chosen: list[Example], count: int, rng: random.Random
) -> Iterator[dict[str, Any]]:
    crowd = range(max(6, count // 200))
    names = [question.name for question in get_task(task).questions]
    for number in range(count):
        for worker in rng.sample(crowd, 3):
            # Another item's grouping would not fit this one's answers.
            slips = rng.random() < 0.2 and task != "distinct"
            answer = (rng.choice(examples) if slips else chosen[number // 2]).answer
            yield {
                "item": f"q{number}",
                "annotator": f"w{worker}",
                **{name: answer.get(name) for name in names},
                "seconds": round(rng.lognormvariate(2.2, 0.5), 1),
            }


def _write(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    first = next(rest := iter(rows))
    with path.open("wb") as file:
        file.writelines(write_csv(chain([first], rest), list(first)))
    return path
