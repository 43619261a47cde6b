"""Label Studio's JSON tasks, in and out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from annotation.files.rows import Row, as_text, quote, to_json
from annotation.tasks.questions import Question

_TASK_KEYS = {"annotations", "completions", "predictions", "project", "inner_id"}


def is_task(row: Row) -> bool:
    keys = row.values.keys()
    return isinstance(row.values.get("data"), dict) and bool(
        keys & _TASK_KEYS or keys <= {"id", "data", "meta"}
    )


def task_rows(rows: Iterable[Row], *, keep_blank: bool) -> Iterator[Row]:
    """Each task's data, with its annotations as a list of votes. A skip is not a vote.

    With `keep_blank`, an annotation that was submitted with nothing ticked is one.
    """
    for row in rows:
        task = row.values
        if not isinstance(task.get("data"), dict):
            raise row.error("is missing, or is not an object.", "data")
        # Label Studio renumbers tasks on import, so an id inside the data is the user's own.
        values = ({"id": task["id"]} if "id" in task else {}) | task["data"]
        try:
            annotations = task.get("annotations") or task.get("completions") or []
            votes = [
                _vote(annotation)
                for annotation in annotations
                if (annotation["result"] or keep_blank)
                and not (annotation.get("was_cancelled") or annotation.get("skipped"))
            ]
        except (TypeError, KeyError, AttributeError) as error:
            cause = f"is not laid out as Label Studio's annotations are ({quote(error)})."
            raise row.error(cause, "annotations") from error
        if votes:
            values["annotations"] = votes
        yield row.laid_out(values)


def _vote(annotation: dict[str, Any]) -> dict[str, Any]:
    who = annotation.get("completed_by")
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    vote = {} if who is None else {"annotator": as_text(who)}
    for result in annotation["result"]:
        if "from_name" in result:  # A relation between two results has none.
            vote[result["from_name"]] = _value(result["value"])
    return {**vote, **annotation.get("sayso", {})}


def _value(value: dict[str, Any]) -> Any:
    if "taxonomy" in value:
        return [path[-1] for path in value["taxonomy"]]
    if "selected" in value:
        return {"left": "A", "right": "B"}.get(value["selected"], value["selected"])
    for key in ("choices", "rating", "number"):
        if key in value:
            return value[key]
    return "\n".join(value["text"]) if isinstance(value.get("text"), list) else value


def to_task(
    data: Mapping[str, Any],
    votes: Iterable[Mapping[str, Any]],
    questions: Sequence[Question],
    to_name: str,
) -> dict[str, Any]:
    """An item and its rows of the votes export, as a task that Label Studio imports."""
    names = {question.name for question in questions}
    annotations = [
        {
            "result": [
                {"from_name": q.name, "to_name": to_name, **_result(q, vote[q.name])}
                for q in questions
                if vote.get(q.name) is not None
            ],
            # `completed_by` must be one of Label Studio's own users, so the name goes beside it.
            "sayso": {k: v for k, v in vote.items() if k not in names and k != "item"},
        }
        for vote in votes
    ]
    return {"data": data, "annotations": annotations}


def _result(question: Question, value: Any) -> dict[str, Any]:
    match question.kind:
        case "count":
            return {"type": "number", "value": {"number": value}}
        case "text":
            return {"type": "textarea", "value": {"text": [value]}}
        case "grouping":
            return {"type": "textarea", "value": {"text": [to_json(value).decode()]}}
        case "yes_no":
            value = "yes" if value else "no"
    chosen = value if isinstance(value, list) else [value]
    return {"type": "choices", "value": {"choices": [as_text(one) for one in chosen]}}
