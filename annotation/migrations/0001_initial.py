from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotation.models.studies


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=500)),
                (
                    "kind",
                    models.CharField(
                        choices=[("item", "Item"), ("question", "Question"), ("check", "Check")],
                        default="item",
                        max_length=10,
                    ),
                ),
                ("cluster", models.CharField(max_length=500)),
                ("bot", models.CharField(blank=True, max_length=300)),
                ("data", models.JSONField()),
                ("extra", models.JSONField(blank=True, default=dict)),
                ("generation", models.JSONField(blank=True, null=True)),
                ("check_answer", models.JSONField(blank=True, null=True)),
                ("target", models.PositiveSmallIntegerField()),
                ("counted", models.PositiveSmallIntegerField(default=0)),
                ("open_slots", models.PositiveSmallIntegerField()),
                ("turn", models.BigIntegerField(default=4611686018427387904)),
                ("rank", models.BigIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("agreed", "Agreed"),
                            ("tie", "Tie"),
                            ("adjudicated", "Adjudicated"),
                        ],
                        default="open",
                        max_length=12,
                    ),
                ),
                ("label", models.JSONField(blank=True, null=True)),
                ("reviewed", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[("random", "Random"), ("picked", "Picked")], max_length=10
                    ),
                ),
                ("seed", models.PositiveIntegerField(blank=True, null=True)),
                ("size", models.PositiveIntegerField()),
                ("population", models.PositiveIntegerField()),
                ("last_item_id", models.BigIntegerField()),
                ("details", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Annotator",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("link", "Personal link"),
                            ("open", "Open link"),
                            ("prolific", "Prolific"),
                            ("member", "Team member"),
                            ("import", "Imported"),
                            ("simulated", "Simulated"),
                        ],
                        default="link",
                        max_length=10,
                    ),
                ),
                ("name_digest", models.CharField(blank=True, max_length=64)),
                (
                    "token_digest",
                    models.CharField(blank=True, max_length=64, null=True, unique=True),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("new", "Not started"),
                            ("consented", "Onboarding"),
                            ("qualified", "Qualified"),
                            ("failed", "Failed onboarding"),
                            ("declined", "Did not consent"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="new",
                        max_length=10,
                    ),
                ),
                ("consented_at", models.DateTimeField(blank=True, null=True)),
                ("onboarding_attempts", models.JSONField(blank=True, default=list)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("return_url", models.CharField(blank=True, max_length=500)),
                ("excluded", models.BooleanField(default=False)),
                ("exclusion_reason", models.TextField(blank=True)),
                ("votes_cast", models.PositiveIntegerField(default=0)),
                ("pay_kept", models.PositiveBigIntegerField(default=0)),
                ("checks_given", models.PositiveIntegerField(default=0)),
                ("seen_turn", models.BigIntegerField(default=0)),
                ("seen_rank", models.BigIntegerField(default=0)),
                ("last_seen_at", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("last_used_on", models.DateField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Feedback",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="feedback",
                        to="annotation.annotator",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "feedback",
            },
        ),
        migrations.CreateModel(
            name="Adjudication",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.JSONField()),
                ("note", models.TextField(blank=True)),
                ("basis", models.CharField(max_length=32)),
                ("stale", models.BooleanField(default=False)),
                ("decided_at", models.DateTimeField(auto_now=True)),
                (
                    "reviewer",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adjudication",
                        to="annotation.item",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="sample",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="items",
                to="annotation.sample",
            ),
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.SlugField(
                        help_text="Used in links and commands.",
                        unique=True,
                        verbose_name="short name",
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("task", models.CharField(max_length=50)),
                ("config", models.JSONField(blank=True, default=dict)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                (
                    "phase",
                    models.CharField(
                        choices=[("pilot", "Pilot"), ("main", "Main")],
                        default="main",
                        max_length=10,
                    ),
                ),
                (
                    "simulated",
                    models.BooleanField(default=False, help_text="Its votes are not people’s."),
                ),
                (
                    "votes_per_item",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "third_vote_on_split",
                    models.BooleanField(
                        default=False,
                        help_text="Gives the same majorities for fewer votes. Needs three votes an item.",
                        verbose_name="ask for a third vote only where the first two differ",
                    ),
                ),
                (
                    "batch_size",
                    models.PositiveSmallIntegerField(
                        default=9,
                        help_text="Items that an annotator holds at a time.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "lease_minutes",
                    models.PositiveIntegerField(
                        default=30,
                        help_text="After this, items without a vote go to somebody else.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                        verbose_name="minutes to finish a batch",
                    ),
                ),
                (
                    "item_limit",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="most items for one annotator",
                    ),
                ),
                (
                    "check_share",
                    models.FloatField(
                        default=0.1,
                        help_text="Applies once the study has check items.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(0.5),
                        ],
                        verbose_name="share of hidden checks",
                    ),
                ),
                (
                    "seed",
                    models.PositiveIntegerField(
                        default=annotation.models.studies.new_seed,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2147483647),
                        ],
                    ),
                ),
                (
                    "consent",
                    models.TextField(
                        default="You are invited to judge short texts written by people or by chatbots, for research on how far chatbots can be trusted.\n\n- We store your answers and how long each took, under a name or number that the study gave you.\n- Results may be published, with your answers under a pseudonym.\n- Chatbots can write things that are false or offensive. You can skip any item.\n- Taking part is voluntary. You can stop at any time, and withdraw to have your answers erased.\n",
                        help_text="Markdown.",
                        verbose_name="consent form",
                    ),
                ),
                (
                    "content_warning",
                    models.TextField(blank=True, help_text="Shown before consent."),
                ),
                ("guidelines", models.TextField(blank=True)),
                ("guidelines_version", models.PositiveIntegerField(default=1)),
                ("onboarding", models.JSONField(blank=True, default=list)),
                (
                    "completion_code",
                    models.CharField(default=annotation.models.studies.new_code, max_length=40),
                ),
                (
                    "no_consent_code",
                    models.CharField(default=annotation.models.studies.new_code, max_length=40),
                ),
                (
                    "failed_onboarding_code",
                    models.CharField(default=annotation.models.studies.new_code, max_length=40),
                ),
                (
                    "no_work_code",
                    models.CharField(default=annotation.models.studies.new_code, max_length=40),
                ),
                (
                    "pay_per_vote",
                    models.DecimalField(
                        decimal_places=4,
                        default=Decimal("0"),
                        max_digits=8,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "hourly_rate",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("0"),
                        max_digits=8,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="stated hourly pay",
                    ),
                ),
                ("currency", models.CharField(default="USD", max_length=3)),
                (
                    "secret",
                    models.CharField(
                        default=annotation.models.studies.new_secret, editable=False, max_length=32
                    ),
                ),
                (
                    "stamp",
                    models.CharField(
                        default=annotation.models.studies.new_secret, editable=False, max_length=32
                    ),
                ),
                ("data_version", models.PositiveBigIntegerField(default=0, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("archived_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name_plural": "studies",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("third_vote_on_split", False), ("votes_per_item", 3), _connector="OR"
                        ),
                        name="third_vote_needs_three",
                        violation_error_message="A third vote on a split needs three votes an item.",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="sample",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="samples",
                to="annotation.study",
            ),
        ),
        migrations.CreateModel(
            name="ProlificStudy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("remote_id", models.CharField(max_length=64, unique=True)),
                ("status", models.CharField(max_length=40)),
                ("places", models.PositiveIntegerField()),
                ("reward_cents", models.PositiveIntegerField()),
                ("followed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="prolific",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="annotation.study",
            ),
        ),
        migrations.CreateModel(
            name="Invite",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("researcher", "Researcher"),
                            ("annotator", "Annotator"),
                        ],
                        max_length=12,
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invites",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Guidelines",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guidelines_versions",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "guidelines",
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("actor", models.CharField(blank=True, max_length=150)),
                ("text", models.TextField()),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entrance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("open", "Open"), ("prolific", "Prolific")], max_length=10
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=annotation.models.studies.new_secret, max_length=32, unique=True
                    ),
                ),
                ("active", models.BooleanField(default=True, verbose_name="let people in")),
                (
                    "cap",
                    models.PositiveIntegerField(
                        default=100,
                        help_text="Everyone who starts counts, whether or not they finish.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="most people",
                    ),
                ),
                (
                    "per_minute",
                    models.PositiveIntegerField(
                        default=30,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="most arrivals a minute",
                    ),
                ),
                (
                    "return_url",
                    models.URLField(
                        blank=True,
                        help_text="Optional. Where the platform takes the code, written as {code}.",
                        max_length=500,
                        verbose_name="address to return to",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entrances",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="annotator",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="annotators",
                to="annotation.study",
            ),
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("remote_id", models.CharField(max_length=64)),
                ("participant", models.CharField(max_length=64)),
                ("status", models.CharField(default="ACTIVE", max_length=40)),
                ("code", models.TextField(blank=True)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("completed_at", models.DateTimeField(blank=True, null=True)),
                ("return_requested", models.BooleanField(default=False)),
                (
                    "annotator",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="submissions",
                        to="annotation.annotator",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Bonus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.CharField(max_length=100)),
                ("cents", models.PositiveIntegerField()),
                ("for_votes", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("planned", "Not sent yet"),
                            ("sending", "Sent, not confirmed"),
                            ("paid", "Paid"),
                        ],
                        default="planned",
                        max_length=10,
                    ),
                ),
                ("payment_id", models.CharField(blank=True, max_length=64)),
                ("sent_at", models.DateTimeField(blank=True, null=True)),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bonuses",
                        to="annotation.submission",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "bonuses",
            },
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "phase",
                    models.CharField(
                        choices=[("pilot", "Pilot"), ("main", "Main")],
                        default="main",
                        max_length=10,
                    ),
                ),
                ("answer", models.JSONField()),
                ("revision", models.BigIntegerField(default=0)),
                ("guidelines_version", models.PositiveIntegerField(blank=True, null=True)),
                ("seconds", models.FloatField(blank=True, null=True)),
                (
                    "barred",
                    models.CharField(
                        blank=True,
                        choices=[("after_close", "After Close"), ("imported", "Imported")],
                        max_length=12,
                    ),
                ),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("counted", "Counted"),
                            ("surplus", "Surplus"),
                            ("excluded", "Excluded"),
                            ("other_phase", "Other Phase"),
                            ("check", "Check"),
                        ],
                        default="surplus",
                        max_length=12,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="annotation.annotator",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="annotation.item",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EarlierVote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("answer", models.JSONField()),
                ("revision", models.BigIntegerField()),
                ("guidelines_version", models.PositiveIntegerField(blank=True, null=True)),
                ("replaced_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "vote",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier",
                        to="annotation.vote",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("researcher", "Researcher"),
                            ("annotator", "Annotator"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "user"), name="one_role")],
            },
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "phase",
                    models.CharField(choices=[("pilot", "Pilot"), ("main", "Main")], max_length=10),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("held", "Held"),
                            ("expired", "Expired"),
                            ("skipped", "Skipped"),
                            ("broken", "Broken"),
                        ],
                        default="held",
                        max_length=10,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="annotation.annotator",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="annotation.item",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["annotator", "state"], name="leases_of_annotator"),
                    models.Index(fields=["study", "state", "expires_at"], name="leases_by_expiry"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("item", "annotator"), name="one_lease")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["study", "kind", "id"], name="items_in_order"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("open_slots__gt", 0)),
                fields=["study", "turn", "rank"],
                name="the_queue",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_item_for_an_id"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "target__gte",
                        django.db.models.expressions.CombinedExpression(
                            models.F("counted"), "+", models.F("open_slots")
                        ),
                    )
                ),
                name="no_more_votes_than_wanted",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind", "item"), ("target", 0), _connector="OR"),
                name="only_items_take_votes",
            ),
        ),
        migrations.AddConstraint(
            model_name="guidelines",
            constraint=models.UniqueConstraint(fields=("study", "version"), name="one_version"),
        ),
        migrations.AddConstraint(
            model_name="entrance",
            constraint=models.UniqueConstraint(fields=("study", "kind"), name="one_entrance"),
        ),
        migrations.AddConstraint(
            model_name="annotator",
            constraint=models.UniqueConstraint(
                fields=("study", "name"), name="one_annotator_for_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="annotator",
            constraint=models.UniqueConstraint(
                fields=("study", "user"), name="one_annotator_for_a_user"
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                fields=("study", "remote_id"), name="one_submission"
            ),
        ),
        migrations.AddConstraint(
            model_name="bonus",
            constraint=models.UniqueConstraint(
                fields=("submission", "reason"), name="one_bonus_for_a_reason"
            ),
        ),
        migrations.AddConstraint(
            model_name="bonus",
            constraint=models.CheckConstraint(
                condition=models.Q(("cents__gt", 0)), name="a_bonus_is_money"
            ),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["study", "updated_at"], name="votes_by_time"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(
                fields=("item", "annotator", "phase"), name="one_vote"
            ),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("barred", ""),
                    models.Q(("standing", "counted"), _negated=True),
                    _connector="OR",
                ),
                name="barred_votes_do_not_count",
            ),
        ),
    ]
