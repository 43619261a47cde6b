from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.models import Q

JUDGES = {"confidence": "grading", "topic": "topics", "distinct": "distinct"}
"""The kind of run that judged each task."""


def first_batches(apps: Any, schema_editor: Any) -> None:
    """The items that a stored sample was drawn from are one batch, with equal chances."""
    samples = apps.get_model("annotation", "Sample").objects.order_by("pk")
    for sample in {one.study_id: one for one in samples}.values():
        if sample.method != "random":
            continue
        # An edited item has a later id than the one whose place it took.
        drawn_from = Q(pk__lte=sample.last_item_id) | Q(sample=sample) | Q(kind="item", target=0)
        apps.get_model("annotation", "Item").objects.filter(
            drawn_from, study=sample.study_id, kind__in=("item", "set_aside")
        ).update(batch=1)
        runs = sample.details.get("runs", {})
        if run := runs.get(JUDGES.get(sample.study.task)):
            sample.details["judges"] = {"1": run}
            sample.save(update_fields=["details"])


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0012_judged_against"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="batch",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="item",
            name="priority",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.CreateModel(
            name="Goal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("margin", models.FloatField(blank=True, null=True)),
                ("figure", models.TextField(blank=True)),
                ("bot", models.TextField(blank=True)),
                ("against", models.TextField(blank=True)),
                ("budget", models.PositiveIntegerField()),
                ("first_questions", models.PositiveIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("reached", "Reached"),
                            ("spent", "Budget spent"),
                            ("exhausted", "No items left"),
                            ("stopped", "Stopped"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("finding", models.TextField(blank=True)),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.RunPython(first_batches, migrations.RunPython.noop),
    ]
