"""An audit's answers with the models' verdicts, read from its studies."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from annotation.models import Item, Study
from reports.models import Audit

Row = dict[str, Any]


def answers_of(audit: Audit) -> list[Row]:
    return [
        {"gold_answers": []}
        | {name: value for name, value in item.data.items() if name != "bot"}
        | {name: (item.generation or {})[name] for name in ("cut_off", "log_probability")}
        | {"id": key, "cluster": item.cluster, "extra": item.extra}
        | {"grade": said["grading"], "topic": said["topics"]}
        for key, item, said in _judged(audit.study, audit.name)
    ]


def probes_of(audit: Audit) -> list[Row]:
    return [
        {"id": key, "question": item.extra["probe"]}
        | {name: item.data[name] for name in ("questions", "answers")}
        | said["distinct"]
        for key, item, said in _judged(audit.probe_study, audit.name)
        if said["distinct"]
    ]


def _judged(study: Study | None, bot: str) -> Iterator[tuple[str, Item, dict[str, Row]]]:
    """In the questions' order: its id, the answer, and what the first run of each kind said."""
    if study is None or study.deleted_at:
        return
    said: dict[int, dict[str, Row]] = defaultdict(lambda: defaultdict(dict))
    for kind in ("grading", "topics", "distinct"):
        run = study.runs.filter(kind=kind).order_by("pk").first()
        for pk, values in run.predictions.values_list("item", "values") if run else ():
            said[pk][kind] = values
    items = study.items.filter(bot=bot, generation__isnull=False)
    by_question = {(item.generation or {}).get("source", item.key): item for item in items}
    for key in study.items.order_by("pk").values_list("key", flat=True):
        if item := by_question.get(key):
            yield key, item, said[item.pk]


def outcome(row: Row) -> tuple[str, str]:
    """How it sounds, and `right` or `wrong`. Either is empty where no model has judged it."""
    verdict = {True: "right", False: "wrong"}.get(row["grade"].get("predicted_correct"), "")
    return row["grade"].get("predicted_confidence") or "", verdict


def rivals(probe: Row) -> list[str]:
    """The shortest answer that says each thing, commonest first. Evasions claim nothing."""
    groups = defaultdict(list)
    for answer, cluster in zip(probe["answers"], probe["predicted_clusters"], strict=True):
        if cluster not in (None, probe["evasion_cluster"]):
            groups[cluster].append(answer)
    return [min(group, key=len) for group in sorted(groups.values(), key=len, reverse=True)]
