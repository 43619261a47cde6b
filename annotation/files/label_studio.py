"""Label Studio's JSON tasks, in and out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from annotation.files.chats import BY_REPLY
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
            annotations = [
                annotation
                for annotation in task.get("annotations") or task.get("completions") or []
                if (annotation["result"] or keep_blank)
                and not (annotation.get("was_cancelled") or annotation.get("skipped"))
            ]
            made = _chats(values, annotations, task.get("predictions")) or [
                _with_votes(values, [_vote(one, one["result"]) for one in annotations])
            ]
        except (TypeError, KeyError, AttributeError) as error:
            cause = f"is not laid out as Label Studio's annotations are ({quote(error)})."
            raise row.error(cause, "annotations") from error
        yield from map(row.laid_out, made)


def _with_votes(values: dict[str, Any], votes: list[dict[str, Any]]) -> dict[str, Any]:
    return values | {"annotations": votes} if votes else values


def _chats(
    values: dict[str, Any], annotations: list[dict[str, Any]], predictions: Any
) -> list[dict[str, Any]]:
    """The Chat tag keeps among the results every message that was typed or can be rated.

    Each annotator may so have had another conversation.
    """
    predicted = [one for one in predictions or () if isinstance(one, dict) and _messages(one)]
    held: dict[bytes, list[dict[str, Any]]] = {}
    for one in [*filter(_messages, annotations)] or predicted:
        said = [(m["role"], m["content"]) for m in _messages(one).values()]
        held.setdefault(to_json(said), []).append(one)
    chats = []
    for number, alike in enumerate(held.values(), 1):
        column = next(r["to_name"] for r in alike[0]["result"] if r.get("type") == "chatmessage")
        if not isinstance(values.get(column), list):
            column = next((k for k, v in values.items() if isinstance(v, list)), "messages")
        # An entry with no role is a note to the annotator.
        opening = [message for message in values.get(column, ()) if message.get("role")]
        chat = values | {column: [*opening, *_messages(alike[0]).values()]}
        if number > 1 and "id" in chat:
            chat["id"] = f"{chat['id']}.{number}"
        voted = [_by_reply(one, opening) for one in alike if one in annotations]
        by_reply = [[vote for vote in votes if vote] for votes in zip(*voted, strict=True)]
        chats.append(chat | {BY_REPLY: [_with_votes({}, votes) for votes in by_reply]})
    return chats


def _messages(annotation: dict[str, Any]) -> dict[Any, dict[str, Any]]:
    """By the id of their region, which the ratings of a message share."""
    results = enumerate(annotation.get("result") or ())
    found = [
        (result.get("id", n), result["value"]["chatmessage"])
        for n, result in results
        if isinstance(result, dict) and result.get("type") == "chatmessage"
    ]
    if all(message.get("createdAt") for _, message in found):
        found.sort(key=lambda pair: pair[1]["createdAt"])
    return dict(found)


def _by_reply(annotation: dict[str, Any], opening: list[Any]) -> list[dict[str, Any] | None]:
    """A vote on each reply: what was said of its messages, and of the chat as a whole."""
    messages = _messages(annotation)
    replies: list[set[Any]] = []
    asked = False
    for region, message in [*((None, one) for one in opening), *messages.items()]:
        if message["role"] == "user":
            asked = True
        elif message["role"] == "assistant" and (asked or replies) and message["content"]:
            replies += [set()] if asked else []
            replies[-1].add(region)
            asked = False
    said = [result for result in annotation["result"] if result.get("type") != "chatmessage"]
    each = (
        [r for r in said if r.get("id") not in messages or r["id"] in regions]
        for regions in replies
    )
    return [_vote(annotation, results) if results else None for results in each]


def _vote(annotation: dict[str, Any], results: list[dict[str, Any]]) -> dict[str, Any]:
    who = annotation.get("completed_by")
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    vote = {} if who is None else {"annotator": as_text(who)}
    for result in results:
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
