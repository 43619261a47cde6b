"""A study and the versions of its guidelines."""

import hashlib
import secrets
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Max, Q
from django.urls import reverse
from django.utils.crypto import get_random_string

from annotation.tasks.base import Task
from annotation.tasks.registry import get_task
from annotation.tasks.translation import ENGLISH, LANGUAGES

CONSENT = """\
You are invited to judge short texts written by people or by chatbots, for research on how far \
chatbots can be trusted.

- We store your answers and how long each took, under a name or number that the study gave you.
- Results may be published, with your answers under a pseudonym.
- Chatbots can write things that are false or offensive. You can skip any item.
- Taking part is voluntary. You can stop at any time, and withdraw to have your answers erased.
"""


def new_secret() -> str:
    return secrets.token_hex(16)


def new_seed() -> int:
    return secrets.randbelow(2**31)


def new_code() -> str:
    return get_random_string(8, "ABCDEFGHJKLMNPQRSTUVWXYZ23456789")


def _between(low: float, high: float) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Phase(models.TextChoices):
    PILOT = "pilot"
    MAIN = "main"


class Undeleted(models.Manager["Study"]):
    """Leaves out the studies that are being deleted, so that no code has to remember to."""

    def get_queryset(self) -> models.QuerySet["Study"]:
        return super().get_queryset().filter(deleted_at=None)


class Study(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    slug = models.SlugField("short name", unique=True, help_text="Used in links and commands.")
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    language = models.CharField(
        max_length=10,
        choices=LANGUAGES,
        default=ENGLISH,
        help_text="Of the annotators’ pages. A model translated Sayso’s own texts, so have a "
        "speaker read the consent form and guidelines. What you write stays as you wrote it.",
    )
    task = models.CharField(max_length=50)
    config = models.JSONField(default=dict, blank=True)
    # What its items are judged against: see `Task.against`. It follows from the items.
    against = models.CharField(max_length=10, blank=True, default="", editable=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    phase = models.CharField(max_length=10, choices=Phase, default=Phase.MAIN)
    simulated = models.BooleanField(default=False, help_text="Its votes are not people’s.")

    votes_per_item = models.PositiveSmallIntegerField(default=3, validators=_between(1, 100))
    third_vote_on_split = models.BooleanField(
        "ask for a third vote only where the first two differ",
        default=False,
        help_text="Gives the same majorities for fewer votes. Needs three votes an item.",
    )
    batch_size = models.PositiveSmallIntegerField(
        default=9, validators=_between(1, 100), help_text="Items that an annotator holds at a time."
    )
    lease_minutes = models.PositiveIntegerField(
        "minutes to finish a batch",
        default=30,
        validators=_between(1, 10_080),
        help_text="After this, items without a vote go to somebody else.",
    )
    item_limit = models.PositiveIntegerField(
        "most items for one annotator", null=True, blank=True, validators=_between(1, 10**9)
    )
    check_share = models.FloatField(
        "share of hidden checks",
        default=0.1,
        validators=_between(0, 0.5),
        help_text="Applies once the study has check items.",
    )
    marks_and_comments = models.BooleanField(
        "let annotators mark wrong words and leave a comment",
        default=False,
        help_text="Both are optional for them. You see them in Review, the report and exports.",
    )
    seed = models.PositiveIntegerField(default=new_seed, validators=_between(0, 2**31 - 1))

    consent = models.TextField("consent form", default=CONSENT, help_text="Markdown.")
    content_warning = models.TextField(blank=True, help_text="Shown before consent.")
    contact = models.CharField(
        max_length=300,
        blank=True,
        help_text="Where annotators can reach you about consent or pay, such as an email address.",
    )
    guidelines = models.TextField(blank=True)
    guidelines_version = models.PositiveIntegerField(default=1)
    onboarding = models.JSONField(default=list, blank=True)
    """The test: a list of `{"item": …, "answer": …, "explanation": …}`."""

    completion_code = models.CharField(max_length=40, default=new_code)
    no_consent_code = models.CharField(max_length=40, default=new_code)
    failed_onboarding_code = models.CharField(max_length=40, default=new_code)
    no_work_code = models.CharField(max_length=40, default=new_code)
    pay_per_vote = models.DecimalField(
        max_digits=8, decimal_places=4, default=Decimal(0), validators=[MinValueValidator(0)]
    )
    hourly_rate = models.DecimalField(
        "stated hourly pay",
        max_digits=8,
        decimal_places=2,
        default=Decimal(0),
        validators=[MinValueValidator(0)],
    )
    currency = models.CharField(max_length=3, default="USD")

    secret = models.CharField(max_length=32, default=new_secret, editable=False)
    """Keys the ids that annotators see, and their pseudonyms."""
    stamp = models.CharField(max_length=32, default=new_secret, editable=False)
    """Changes with every save, so that a process knows when its cached copy is old."""
    data_version = models.PositiveBigIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    listed = models.BooleanField(default=True, editable=False)
    """False for a study that a program made for its own use. Lists omit it until it is opened."""
    archived_at = models.DateTimeField(null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True, editable=False)
    """From then on the study is gone for everyone, and a job erases its rows."""

    LISTED = Q(listed=True) | ~Q(status="draft")

    objects = Undeleted()
    with_deleted = models.Manager["Study"]()

    class Meta:
        verbose_name_plural = "studies"
        constraints = (
            models.CheckConstraint(
                name="third_vote_needs_three",
                condition=Q(third_vote_on_split=False) | Q(votes_per_item=3),
                violation_error_message="A third vote on a split needs three votes an item.",
            ),
            models.CheckConstraint(
                name="a_deleted_study_stays_closed",
                condition=Q(deleted_at=None) | Q(status="closed", archived_at__isnull=False),
            ),
        )

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **options: Any) -> None:
        self.stamp = new_secret()
        self.forget_task()
        if options.get("update_fields") is not None:
            options["update_fields"] = [*options["update_fields"], "stamp"]
        super().save(*args, **options)

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.slug])

    @cached_property
    def task_type(self) -> Task:
        return replace(get_task(self.task, self.config), against=self.against)

    @cached_property
    def translated_task(self) -> Task:
        """For annotators. The team's pages, reports and exports use `task_type`."""
        return replace(self.task_type, language=self.language)

    def forget_task(self) -> None:
        for name in ("task_type", "translated_task"):
            self.__dict__.pop(name, None)

    @property
    def scope(self) -> str:
        """Marks this study's jobs."""
        return f"study:{self.pk}"

    def digest(self, text: str) -> str:
        """Lets a text be recognised again without being kept."""
        return hashlib.blake2b(text.encode(), key=self.secret.encode(), digest_size=32).hexdigest()

    def touch(self) -> None:
        """Note a change that figures depend on. An annotator's vote needs no such note."""
        Study.objects.filter(pk=self.pk).update(data_version=F("data_version") + 1)

    def fingerprint(self) -> str:
        """Differs once anything that figures depend on has changed."""
        version = Study.objects.values_list("data_version", flat=True).get(pk=self.pk)
        last_vote = self.votes.aggregate(at=Max("updated_at"))["at"]
        return f"{version}/{last_vote.isoformat() if last_vote else ''}"


class Guidelines(models.Model):
    """Every version of a study's guidelines, since a vote names the one that it followed."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="guidelines_versions")
    version = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "guidelines"
        constraints = (models.UniqueConstraint(name="one_version", fields=["study", "version"]),)

    def __str__(self) -> str:
        return f"Version {self.version}"
