"""Mechanical Turk's batch results: a row for each worker's assignment on a HIT."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from annotation.files.cells import parse_json
from annotation.files.rows import Row


def is_batch(row: Row) -> bool:
    return {"HITId", "WorkerId"} <= row.values.keys()


def inputs(row: Row) -> dict[str, Any]:
    return _under(row, "Input.")


def hit_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """Each assignment as its HIT's inputs with one vote. Rejected work is not counted."""
    for row in rows:
        vote = {**_answers(row), "annotator": row.values.get("WorkerId")}
        if _is_rejected(row):
            vote["counted"] = False
        values = {"id": row.values.get("HITId"), **inputs(row), "annotations": [vote]}
        yield Row(values, row.number, row.file)


def written_turns(row: Row) -> list[str]:
    """The answers in order, if they are the numbered turns of a dialogue: sentence1, sentence2."""
    answers = _under(row, "Answer.")
    numbered = [m for name in answers if (m := re.fullmatch(r"(\D+)(\d{1,4})", name))]
    if len(numbered) < 2 or len({m[1] for m in numbered}) > 1:
        return []
    turns = [answers[m[0]] for m in sorted(numbered, key=lambda m: int(m[2]))]
    return ["" if turn == "{}" else turn for turn in turns]  # MTurk writes {} for an empty box.


def dialogue_rows(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        values = {"id": row.values.get("AssignmentId"), "turns": written_turns(row), **inputs(row)}
        values["status"] = row.values.get("AssignmentStatus")
        yield Row(values, row.number, row.file)


def _is_rejected(row: Row) -> bool:
    return row.values.get("AssignmentStatus") == "Rejected" or bool(row.values.get("Reject"))


def _under(row: Row, prefix: str) -> dict[str, Any]:
    return {k.removeprefix(prefix): v for k, v in row.values.items() if k.startswith(prefix)}


def _answers(row: Row) -> dict[str, Any]:
    """Crowd HTML forms give {"label": x} or a flag for each option, as JSON or as dotted names."""
    answers = _under(row, "Answer.")
    packed = parse_json(answers.pop("taskAnswers", None))
    if isinstance(packed, list) and packed and isinstance(packed[0], dict):
        answers |= packed[0]
    grouped: dict[str, Any] = {}
    for name, value in answers.items():
        question, dot, option = name.partition(".")
        if dot and question not in answers:
            grouped.setdefault(question, {})[option] = value
        else:
            grouped[name] = "" if value == "{}" else value
    return {name: _chosen(v) if isinstance(v, dict) else v for name, v in grouped.items()}


def _chosen(options: dict[str, Any]) -> Any:
    for key in ("label", "labels", "on"):
        if options.keys() == {key}:
            return options[key]
    return [option for option, flag in options.items() if str(flag).lower() == "true"]
