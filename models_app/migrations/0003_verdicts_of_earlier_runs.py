"""Gives release 0.1's predictions the shape of votes, and keeps the same runs in use.

Only the chances that 0.1's figures used are filled in, so that those figures stay the same.
"""

from typing import Any

from django.db import migrations

TASKS = {"grading": "confidence", "topics": "topic", "distinct": "distinct"}
BATCH = 500


def graded(values: Any, _: Any) -> Any:
    answer = {"confidence": values["predicted_confidence"], "correctness": None}
    if (p := values["p_correct"]) is None:
        return answer, {}, "There is no gold answer to grade it by."
    answer["correctness"] = "RIGHT" if values["predicted_correct"] else "WRONG"
    return answer, {"correctness": {"RIGHT": p, "WRONG": round(1 - p, 4)}}, ""


def classified(values: Any, topics: Any) -> Any:
    node = values["predicted_id"]
    return {"topic": topics[node], "subtopic": None if topics[node] == node else node}, {}, ""


def counted(values: Any, _: Any) -> Any:
    if len(values["predicted_clusters"]) < 2:
        return None, {}, "One answer alone is neither consistent nor inconsistent."
    return {"clusters": values["predicted_clusters"], "count": values["predicted_distinct"]}, {}, ""


def topics_by_node(nodes: Any, topic: str | None = None) -> dict[str, str]:
    found = {}
    for node in nodes:
        found[node["id"]] = topic or node["id"]
        found |= topics_by_node(node.get("subtopics", ()), found[node["id"]])
    return found


def fill(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("models_app", "Run").objects
    predictions = apps.get_model("models_app", "Prediction").objects
    readers: Any = {"grading": graded, "topics": classified, "distinct": counted}
    latest: dict[Any, Any] = {}
    for run in runs.filter(kind__in=TASKS).order_by("pk"):
        run.task = TASKS[run.kind]
        if run.finished_at:
            # 0.1 used the finished run that began last, even if another finished after it.
            key = run.study_id, run.kind
            run.in_use_since = latest[key] = max(run.finished_at, latest.get(key, run.finished_at))
        run.save(update_fields=["task", "in_use_since"])
        topics, last = topics_by_node(run.settings.get("taxonomy", ())), 0
        while batch := list(predictions.filter(run=run, pk__gt=last).order_by("pk")[:BATCH]):
            for row in batch:
                row.answer, row.chances, row.reason = readers[run.kind](row.values, topics)
            # An upsert, since bulk_update builds a CASE with a branch for each row.
            predictions.bulk_create(
                batch,
                update_conflicts=True,
                unique_fields=["pk"],
                update_fields=["answer", "chances", "reason"],
            )
            last = batch[-1].pk
    if schema_editor.connection.vendor == "postgresql":
        # A restore migrates in one transaction, and pending checks would block later changes.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("models_app", "0002_verdicts")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
