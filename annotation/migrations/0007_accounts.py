from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import OuterRef, Subquery, Sum, Value
from django.db.models.functions import Coalesce, Least


def open_accounts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Time moves from the votes to their author, and a code that was truly earned is a promise."""
    Annotator, Vote = (apps.get_model("annotation", name) for name in ("Annotator", "Vote"))
    first = Vote.objects.filter(annotator=OuterRef("pk")).order_by("created_at", "pk")
    people = list(
        Annotator.objects.exclude(origin__in=("import", "simulated"))
        .filter(votes__isnull=False)
        .annotate(
            spent=Sum(Least(Coalesce("votes__seconds", Value(0.0)), Value(300.0))),
            first_at=Subquery(first.values("created_at")[:1]),
            first_took=Subquery(first.values("seconds")[:1]),
        )
    )
    for person in people:
        person.milliseconds_worked = round(1000 * max(person.spent, 0))
        person.first_item_at = person.first_at - timedelta(seconds=person.first_took or 0)
    Annotator.objects.bulk_update(people, ["milliseconds_worked", "first_item_at"], batch_size=200)

    finished = Annotator.objects.filter(stage="qualified", finished_at__isnull=False)
    codes = [models.F("study__completion_code"), models.F("study__no_work_code")]
    waiting = finished.filter(
        models.Q(submissions__status="AWAITING REVIEW", submissions__code__in=codes)
        | models.Q(submissions__status="ACTIVE")
    )
    for person in waiting.select_related("study").distinct():
        study = person.study
        skips = person.leases.filter(state__in=("skipped", "broken")).count()
        theirs = Vote.objects.filter(annotator=person).values("item")
        more = study.items.filter(open_slots__gt=0).exclude(pk__in=theirs)
        ran_out = study.status == "closed" or not more.exists()
        share = study.item_limit or 50
        if person.votes_cast >= share or (ran_out and 9 * skips <= person.votes_cast):
            Annotator.objects.filter(pk=person.pk).update(reward_promised=True)
    if schema_editor.connection.vendor == "postgresql":
        # A restore migrates in one transaction, and a table with checks pending cannot be altered.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0006_empty_choices"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotator",
            name="first_item_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="annotator",
            name="milliseconds_worked",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="annotator",
            name="reward_promised",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="prolificstudy",
            name="held_by",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="prolificstudy",
            name="held_until",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="prolificstudy",
            name="screen_out_cents",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="prolificstudy",
            name="terms",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="other_bonus_cents",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="submission",
            name="part_cents",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.RunPython(open_accounts, migrations.RunPython.noop),
    ]
