"""Leases and votes."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.annotators import Annotator
from annotation.models.items import Item
from annotation.models.studies import Phase, Study


class Lease(models.Model):
    """An item given to an annotator who has not voted on it. Their vote replaces it.

    It outlives its hold on the item, so that a late vote is still known to be theirs to give.
    """

    class State(models.TextChoices):
        HELD = "held"
        EXPIRED = "expired"
        SKIPPED = "skipped"
        BROKEN = "broken"

    study = models.ForeignKey(Study, models.CASCADE, related_name="leases", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="leases", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="leases", db_index=False)
    phase = models.CharField(max_length=10, choices=Phase)
    state = models.CharField(max_length=10, choices=State, default=State.HELD)
    note = models.TextField(blank=True)
    """Why the annotator thinks that the item is broken."""
    last_offer = models.BooleanField(default=False, db_default=False)
    """A skipped item is offered once more, and a reported one is not."""
    expires_at = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(name="one_lease", fields=["item", "annotator"]),)
        indexes = (
            models.Index(name="leases_of_annotator", fields=["annotator", "state"]),
            models.Index(name="leases_by_expiry", fields=["study", "state", "expires_at"]),
        )

    def __str__(self) -> str:
        return f"Lease of item {self.item_id}"


class Vote(models.Model):
    class Standing(models.TextChoices):
        """Set by `queue.recount` alone. Only counted votes enter labels and figures."""

        COUNTED = "counted"
        SURPLUS = "surplus"
        EXCLUDED = "excluded"
        OTHER_PHASE = "other_phase"
        CHECK = "check"

    class Bar(models.TextChoices):
        """Why a vote stays surplus even where its item has room."""

        AFTER_CLOSE = "after_close"
        IMPORTED = "imported"

    study = models.ForeignKey(Study, models.CASCADE, related_name="votes", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="votes", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="votes")
    phase = models.CharField(max_length=10, choices=Phase, default=Phase.MAIN)
    answer = models.JSONField()
    marks = models.JSONField(null=True, blank=True)
    """The words that its author found wrong, if any: see `annotation.tasks.marks`."""
    comment = models.TextField(blank=True, default="", db_default="")
    revision = models.BigIntegerField(default=0)
    guidelines_version = models.PositiveIntegerField(null=True, blank=True)
    """None for an imported vote."""
    seconds = models.FloatField(null=True, blank=True)
    barred = models.CharField(max_length=12, choices=Bar, blank=True)
    standing = models.CharField(max_length=12, choices=Standing, default=Standing.SURPLUS)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(name="one_vote", fields=["item", "annotator", "phase"]),
            models.CheckConstraint(
                name="barred_votes_do_not_count",
                condition=Q(barred="") | ~Q(standing="counted"),
            ),
        )
        indexes = (models.Index(name="votes_by_time", fields=["study", "updated_at"]),)

    def __str__(self) -> str:
        return f"Vote on item {self.item_id}"

    @property
    def counted(self) -> bool:
        return self.standing == Vote.Standing.COUNTED


class EarlierVote(models.Model):
    """What a vote said before its author corrected it."""

    vote = models.ForeignKey(Vote, models.CASCADE, related_name="earlier")
    answer = models.JSONField()
    marks = models.JSONField(null=True, blank=True)
    comment = models.TextField(blank=True, default="", db_default="")
    revision = models.BigIntegerField()
    guidelines_version = models.PositiveIntegerField(null=True, blank=True)
    replaced_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Revision {self.revision} of vote {self.vote_id}"
