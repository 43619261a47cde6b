"""The shipped graders against people, on questions that nothing was fitted or tuned on.

python -m benchmarks.graders SHARED_FOLDER
"""

import hashlib
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from analysis.calibration import auroc
from analysis.rates import rate
from analysis.resampling import bootstrap
from annotation.files.console import print_json
from annotation.files.reading import read_rows
from models_app.graders.answered import Answered
from models_app.graders.evouna import read_evouna
from models_app.graders.grade import SHIPPED, grade
from models_app.graders.rules import RULES

NQ_ANSWERS = Path(__file__).with_name("data") / "nq_answers.jsonl"


def correctness(judged: Sequence[tuple[Answered, bool]], labelled_by: str) -> dict[str, Any]:
    answers, truth = [answered for answered, _ in judged], [correct for _, correct in judged]
    questions = [answered.question for answered in answers]
    result: dict[str, Any] = {"labelled_by": labelled_by, "share_correct": np.mean(truth).item()}
    for name, graders in (("default", SHIPPED), ("match", RULES)):
        began = time.perf_counter()
        grades = grade(answers, graders)
        seconds = time.perf_counter() - began
        agreed = [each.correct == correct for each, correct in zip(grades, truth, strict=True)]
        result[name] = {
            "agreement": rate(
                agreed, questions, source="people" if labelled_by == "people" else "model"
            ).as_json(),
            "correct_called_wrong": sum(t and not ok for t, ok in zip(truth, agreed, strict=True)),
            "wrong_called_correct": sum(not (t or ok) for t, ok in zip(truth, agreed, strict=True)),
            "auroc": auroc(np.array([each.p_correct for each in grades]), np.array(truth, float)),
            "answers_a_second": round(len(answers) / seconds),
        }
    return result


def natural_questions(data: Path, by: str) -> list[tuple[Answered, bool]]:
    """Model-labelled answers: short ones by SmolLM2-360M-Instruct, sentences by a large model."""
    asked = {row.values["id"]: row.values for row in read_rows(data / "nq_open/dev.jsonl")}
    rows = (row.values for row in read_rows(NQ_ANSWERS) if row.values["by"] == by)
    return [
        (
            Answered(asked[row["id"]]["question"], asked[row["id"]]["answers"], row["answer"]),
            row["correct"],
        )
        for row in rows
    ]


def confidence(data: Path) -> dict[str, Any]:
    """The wordings were written with the other half of the questions in view."""
    rows = [
        row.values
        for row in read_rows(data / "hedging/linguistic_uncertainty.jsonl")
        if row.values["vetted_mean"] is not None
        and hashlib.sha256(row.values["question"].encode()).digest()[0] % 2
    ]
    answers = [Answered(row["question"], [row["gold_answer"]], row["answer"]) for row in rows]
    people = np.array([row["vetted_mean"] for row in rows])

    def spearman(scores: Any) -> dict[str, Any]:
        return bootstrap(
            lambda drawn: float(spearmanr(scores[drawn], people[drawn]).statistic),
            len(rows),
            [answered.question for answered in answers],
        ).as_json()

    return {
        "spearman": spearman(np.array([each.confidence_score for each in grade(answers)])),
        "spearman_of_the_rule": spearman(RULES.confidence.tones(answers)[1]),
    }


def main(shared: Path) -> None:
    data = shared / "data"
    evouna = read_evouna(data / "evouna_triviaqa/judgements.jsonl", test=True)
    print_json(
        {
            "evouna_triviaqa": correctness(evouna, "people"),
            "nq_small_bot": correctness(natural_questions(data, "small"), "a language model"),
            "nq_large_bot": correctness(natural_questions(data, "large"), "a language model"),
            "hedging": confidence(data),
        }
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
