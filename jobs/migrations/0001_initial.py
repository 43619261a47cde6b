import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=300)),
                (
                    "queue",
                    models.CharField(blank=True, help_text="Empty for a command.", max_length=20),
                ),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=100)),
                ("title", models.TextField()),
                ("scope", models.CharField(blank=True, db_index=True, max_length=200)),
                (
                    "params",
                    models.JSONField(
                        default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        blank=True, help_text="Equal for equal `once` jobs.", max_length=64
                    ),
                ),
                (
                    "size",
                    models.PositiveBigIntegerField(
                        default=1, help_text="A chunk's steps of its parent."
                    ),
                ),
                ("queue", models.CharField(max_length=20)),
                (
                    "in_command",
                    models.BooleanField(default=False, help_text="Run by a command, not a worker."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("split", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("worker_id", models.UUIDField(blank=True, null=True)),
                ("cancel_requested", models.BooleanField(default=False)),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "setbacks",
                    models.PositiveIntegerField(default=0, help_text="Crashes since a checkpoint."),
                ),
                (
                    "checkpoint",
                    models.JSONField(
                        blank=True,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        null=True,
                    ),
                ),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(default=0)),
                ("stage", models.TextField(blank=True)),
                ("paced_at", models.DateTimeField(blank=True, null=True)),
                ("paced_done", models.PositiveBigIntegerField(default=0)),
                (
                    "result",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "sent_at",
                    models.DateTimeField(blank=True, help_text="To the broker.", null=True),
                ),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="jobs.job",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["status", "queue"], name="job_status")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(
                            ("status__in", ("queued", "running", "split")),
                            models.Q(("key", ""), _negated=True),
                        ),
                        fields=("key",),
                        name="job_once",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("status", "running"), ("worker_id__isnull", False)),
                            models.Q(
                                models.Q(("status", "running"), _negated=True),
                                ("worker_id__isnull", True),
                            ),
                            _connector="OR",
                        ),
                        name="job_has_worker_while_running",
                    ),
                ],
            },
        ),
    ]
