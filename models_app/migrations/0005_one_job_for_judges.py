"""Turns the unfinished jobs of release 0.1's models into the job that runs any judge.

Each starts from the top, where it finds its run and asks only what that lacks.
"""

from typing import Any

from django.db import migrations

TITLES = {
    "default": "Built-in graders",
    "paper": "Rules",
    "refit": "Refitted on votes",
    "encoder": "Fine-tuned encoder",
}
ENCODERS = {
    "default": "sentence-transformers/all-MiniLM-L6-v2",
    "paper": "sentence-transformers/all-mpnet-base-v2",
}
KINDS = {
    "grade": ("grading", "confidence"),
    "grade-by-encoder": ("grading", "confidence"),
    "judge": ("grading", "confidence"),
    "topics": ("topics", "topic"),
    "count-distinct": ("distinct", "distinct"),
    "find-inconsistencies": ("consistency", ""),
}


def asked_for(job: Any, bots: Any) -> tuple[str, Any]:
    """The model and the settings."""
    params, method = job.params, job.params.get("method")
    if job.kind == "topics":
        return params["model"], params["settings"]
    if job.kind == "judge":
        name = bots.filter(pk=params["bot"]).values_list("name", flat=True).first()
        return f"{name} as judge"[:500], {"method": method, "judge": name}
    if job.kind.startswith("grade"):
        return TITLES[method], {key: params[key] for key in ("method", "encoder") if key in params}
    return params["model"] or ENCODERS[method], {"method": method, "endpoint": params["endpoint"]}


def fill(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("jobs", "Job").objects
    for job in jobs.filter(kind__in=KINDS).exclude(status="done"):
        model, settings = asked_for(job, apps.get_model("models_app", "Bot").objects)
        kind, task = KINDS[job.kind]
        run = {"study_id": job.params["study"], "kind": kind, "task": task, "model": model}
        job.params = {"run": run | {"settings": settings}, "how": "asked"}
        job.kind, job.checkpoint, job.worker_id, job.sent_at = "run-judge", None, None, None
        if job.status in ("running", "split"):
            job.status = "cancelled" if job.cancel_requested or job.in_command else "queued"
        job.save()
        jobs.filter(parent=job).delete()
    if schema_editor.connection.vendor == "postgresql":
        # A restore migrates in one transaction, and pending checks would block later changes.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("models_app", "0004_server_of_training_runs")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
