"""Items that are set aside get a kind and a status of their own."""

from typing import Any

from django.db import migrations, models


def mark_set_aside(apps: Any, schema_editor: Any) -> None:
    """In 0.1 such an item looks like one outside the sample, and only the log tells them apart."""
    events = apps.get_model("annotation", "Event").objects
    aside = {}
    decisions = events.filter(text__regex="^(set aside|kept) item ").order_by("pk")
    for study, text in decisions.values_list("study", "text"):
        verb, _, key = text.partition(" item ")
        aside[study, key] = verb == "set aside"
    untargeted = apps.get_model("annotation", "Item").objects.filter(kind="item", target=0)
    for study, key in filter(aside.get, aside):
        untargeted.filter(study=study, key=key).update(kind="set_aside", status="set_aside")
        apps.get_model("annotation", "Study").objects.filter(pk=study).update(
            data_version=models.F("data_version") + 1
        )


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="item",
            name="kind",
            field=models.CharField(
                choices=[
                    ("item", "Item"),
                    ("question", "Question"),
                    ("check", "Check"),
                    ("set_aside", "Set aside"),
                ],
                default="item",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="item",
            name="status",
            field=models.CharField(
                choices=[
                    ("open", "Open"),
                    ("agreed", "Agreed"),
                    ("tie", "Tie"),
                    ("adjudicated", "Adjudicated"),
                    ("set_aside", "Set aside"),
                ],
                default="open",
                max_length=12,
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "set_aside"), ("status", "set_aside")),
                    models.Q(
                        models.Q(("kind", "set_aside"), _negated=True),
                        models.Q(("status", "set_aside"), _negated=True),
                    ),
                    _connector="OR",
                ),
                name="set_aside_in_kind_and_status",
            ),
        ),
        migrations.RunPython(mark_set_aside),
    ]
