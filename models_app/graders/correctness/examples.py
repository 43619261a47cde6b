"""The labelled answers that the heads are fitted and tested on."""

import hashlib
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any

from annotation.files.reading import read_rows
from models_app.graders.answered import Answered

WRITTEN = Path(__file__).with_name("meanings.txt")

Classed = tuple[Answered, str]
"""With RIGHT, WRONG or EXTRA."""


def read_written(text: str) -> list[Classed]:
    lines = text.strip().splitlines()
    return [
        (Answered(question, [gold], answer.replace("\\n", "\n")), label)
        for question, gold, *classes in (line.split(" | ") for line in lines if line[0] != "#")
        for label, answers in zip(("RIGHT", "WRONG", "EXTRA"), classes, strict=False)
        for answer in answers.split(" ¦ ")
    ]


def read_mtrag(folder: Path, *, test: bool) -> list[tuple[Answered, bool, dict[str, Any]]]:
    """MTRAG's two models' answers against the reference alone (IBM, Apache-2.0), with their rows.

    Correct is what people found faithful and complete, at 3 of 4 or more. What ships never sees
    the test conversations."""
    complete = defaultdict(list)
    for vote in (row.values for row in read_rows(folder / "votes.jsonl")):
        if vote.get("completeness") is not None:
            complete[vote["item"]].append(float(vote["completeness"]))
    return [
        (
            Answered(row["question"], [row["reference"]], row["answer"]),
            min(float(row["faithfulness"]), median(complete[row["id"]])) >= 3,
            dict(row),
        )
        for row in (row.values for row in read_rows(folder / "answers.jsonl"))
        if row["bot"] != "reference"
        and hashlib.sha256(row["conversation_id"].encode()).digest()[0] % 2 == test
    ]
