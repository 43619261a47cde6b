"""What release 0.1's models stored reads as verdicts."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection
from django.utils import timezone

from annotation.taxonomy import default_taxonomy
from jobs.models import Job
from models_app.graders.grade import shipped_revision
from models_app.models import Prediction, Run
from tests.factories import make_study

GRADE = {"p_correct": 0.8, "predicted_correct": True, "predicted_confidence": "LO"}


def migrate(name):
    editor = SimpleNamespace(connection=connection)
    import_module(f"models_app.migrations.{name}").fill(apps, editor)


def stored(study, kind, *values, **settings):
    run = study.runs.create(kind=kind, settings=settings, finished_at=timezone.now())
    for item, each in zip(study.items.order_by("pk"), values, strict=False):
        Prediction.objects.create(run=run, item=item, values=each)
    return run


def answers(run):
    return [row.answer for row in run.predictions.order_by("item")]


def test_earlier_predictions_become_verdicts_and_the_same_run_stays_in_use(db):
    study = make_study(items=2)
    resumed = stored(study, "grading", GRADE)
    grading = stored(study, "grading", GRADE, GRADE | {"p_correct": None})
    Run.objects.filter(pk=resumed.pk).update(finished_at=timezone.now())
    nodes = ({"predicted_id": node} for node in ("weather/raining", "other"))
    topics = stored(study, "topics", *nodes, taxonomy=default_taxonomy().to_data())
    counts = ({"predicted_clusters": c, "predicted_distinct": len(c)} for c in ([0, 1], [0]))
    counter = stored(study, "distinct", *counts)

    migrate("0003_verdicts_of_earlier_runs")

    assert Run.objects.in_use(study) == grading
    assert Run.objects.in_use(study, "topic") == topics
    assert answers(grading) == [{"confidence": "LO", "correctness": c} for c in ("RIGHT", None)]
    first = grading.predictions.order_by("item").first()
    assert (first.chances, first.values) == ({"correctness": {"RIGHT": 0.8, "WRONG": 0.2}}, GRADE)
    assert answers(topics) == [
        {"topic": "weather", "subtopic": "weather/raining"},
        {"topic": "other", "subtopic": None},
    ]
    assert answers(counter) == [{"clusters": [0, 1], "count": 2}, None]


def test_a_grading_that_was_at_work_during_the_upgrade_carries_on(db, run_jobs):
    study = make_study(items=3)
    params = {"study": study.pk, "method": "default"}
    job = Job.objects.create(kind="grade", params=params, status="split", scope=study.scope)
    Job.objects.create(kind="judge-chunk", parent=job)
    run = stored(study, "grading", GRADE, method="default")
    run.model, run.revision, run.finished_at = "Built-in graders", shipped_revision(), None
    run.save()

    migrate("0003_verdicts_of_earlier_runs")
    migrate("0005_one_job_for_judges")

    assert [job.status for job in run_jobs()] == ["done"]
    assert (Run.objects.in_use(study), run.predictions.count()) == (run, 3)
    assert run.predictions.order_by("item").first().values == GRADE
