"""Ways in for a crowd, and what is known of it on Prolific."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q

from annotation.models.annotators import Annotator
from annotation.models.studies import Study, new_secret


class Entrance(models.Model):
    """One link for many people. It is handed round, so its key is stored as it is."""

    class Kind(models.TextChoices):
        OPEN = "open"
        PROLIFIC = "prolific"

    study = models.ForeignKey(Study, models.CASCADE, related_name="entrances")
    kind = models.CharField(max_length=10, choices=Kind)
    key = models.CharField(max_length=32, unique=True, default=new_secret)
    active = models.BooleanField("let people in", default=True)
    cap = models.PositiveIntegerField(
        "most people",
        default=100,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
        help_text="Everyone who starts counts, whether or not they finish.",
    )
    per_minute = models.PositiveIntegerField(
        "most arrivals a minute", default=30, validators=[MinValueValidator(1)]
    )
    return_url = models.URLField(
        "address to return to",
        max_length=500,
        blank=True,
        help_text="Optional. Where the platform takes the code, written as {code}.",
    )

    class Meta:
        constraints = (models.UniqueConstraint(name="one_entrance", fields=["study", "kind"]),)

    def __str__(self) -> str:
        return f"The {self.kind} link"


class ProlificStudy(models.Model):
    NOT_YET_SHOWN = ("UNPUBLISHED", "SCHEDULED", "PUBLISHING")
    RECRUITING = ("SCHEDULED", "PUBLISHING", "ACTIVE", "PAUSED")
    """The statuses in which people may yet come."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="prolific")
    remote_id = models.CharField(max_length=64, unique=True)
    status = models.CharField(max_length=40)
    places = models.PositiveIntegerField()
    reward_cents = models.PositiveIntegerField()
    screen_out_cents = models.PositiveIntegerField(default=0)
    terms = models.JSONField(null=True, blank=True)
    """Those that were confirmed here, until Prolific shows the study and they take effect."""
    followed_at = models.DateTimeField(null=True, blank=True)
    held_by = models.CharField(max_length=32, blank=True)
    held_until = models.DateTimeField(null=True, blank=True)
    """Whose turn it is to change people's pay."""

    def __str__(self) -> str:
        return self.remote_id


class Submission(models.Model):
    """One visit by a participant, as Prolific last reported it."""

    AWAITING = "AWAITING REVIEW"
    APPROVED = "APPROVED"
    PARTLY = "PARTIALLY APPROVED"
    SCREENED_OUT = "SCREENED OUT"
    FINAL = (APPROVED, PARTLY, SCREENED_OUT, "REJECTED", "RETURNED", "TIMED-OUT")
    """The statuses in which it is known whether the reward comes."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="submissions")
    remote_id = models.CharField(max_length=64)
    participant = models.CharField(max_length=64)
    annotator = models.ForeignKey(
        Annotator, models.SET_NULL, null=True, blank=True, related_name="submissions"
    )
    """None for someone who took a place on Prolific and never arrived here."""
    status = models.CharField(max_length=40, default="ACTIVE")
    code = models.TextField(blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    completed_at = models.DateTimeField(null=True, blank=True)
    return_requested = models.BooleanField(default=False)
    part_cents = models.PositiveIntegerField(null=True, blank=True)
    """What a partial approval paid, once an owner has said."""
    other_bonus_cents = models.PositiveIntegerField(default=0)
    """Bonuses that Prolific lists and that were not sent from here."""

    class Meta:
        constraints = (
            models.UniqueConstraint(name="one_submission", fields=["study", "remote_id"]),
        )

    def __str__(self) -> str:
        return self.remote_id

    @property
    def decided(self) -> bool:
        return self.status in Submission.FINAL


class Bonus(models.Model):
    """Prolific pays again for each repeat of a payment, so this row says whether one was tried."""

    class State(models.TextChoices):
        PLANNED = "planned", "Not sent yet"
        SENDING = "sending", "Sent, not confirmed"
        """Committed before the call that pays. Nothing but a person moves it back."""
        PAID = "paid"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="bonuses")
    reason = models.CharField(max_length=100)
    cents = models.PositiveIntegerField()
    for_votes = models.BooleanField(default=False)
    """Whether it settles earnings, as opposed to being a gift on top."""
    state = models.CharField(max_length=10, choices=State, default=State.PLANNED)
    payment_id = models.CharField(max_length=64, blank=True)
    sent_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "bonuses"
        constraints = (
            models.UniqueConstraint(name="one_bonus_for_a_reason", fields=["submission", "reason"]),
            models.CheckConstraint(name="a_bonus_is_money", condition=Q(cents__gt=0)),
        )

    def __str__(self) -> str:
        return f"{self.cents} cents: {self.reason}"


class Feedback(models.Model):
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="feedback")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "feedback"

    def __str__(self) -> str:
        return self.text[:50]
