"""EVOUNA's TriviaQA part (Wang et al., 2023; Apache-2.0): answers judged by people."""

import hashlib
from pathlib import Path

from annotation.files.reading import read_rows
from models_app.graders.answered import Answered

TEST_SHARE_IN_TEN = 3


def read_evouna(path: Path, *, test: bool) -> list[tuple[Answered, bool]]:
    """The test questions' rows, or the others. What ships never sees the test questions."""
    rows = (row.values for row in read_rows(path))
    return [
        (Answered(row["question"], row["gold_answers"], row["answer"]), row["correct"])
        for row in rows
        if _is_test(row["question_id"]) == test
    ]


def _is_test(question_id: str) -> bool:
    return hashlib.sha256(question_id.encode()).digest()[0] % 10 < TEST_SHARE_IN_TEN
