"""The people who vote. An annotator belongs to one study and needs no account."""

import hashlib
from decimal import Decimal

from django.conf import settings
from django.db import models

from annotation.crowd.money import rounded
from annotation.models.studies import Study


class Annotator(models.Model):
    class Origin(models.TextChoices):
        LINK = "link", "Personal link"
        OPEN = "open", "Open link"
        PROLIFIC = "prolific"
        MEMBER = "member", "Team member"
        IMPORT = "import", "Imported"
        SIMULATED = "simulated"

    FROM_A_FILE = (Origin.IMPORT, Origin.SIMULATED)
    """The origins of those who never came to the site."""

    class Stage(models.TextChoices):
        NEW = "new", "Not started"
        CONSENTED = "consented", "Onboarding"
        QUALIFIED = "qualified"
        FAILED = "failed", "Failed onboarding"
        DECLINED = "declined", "Did not consent"
        WITHDRAWN = "withdrawn"

    study = models.ForeignKey(Study, models.CASCADE, related_name="annotators", db_index=False)
    name = models.CharField(max_length=200)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.LINK)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    name_digest = models.CharField(max_length=64, blank=True)
    """Outlasts an erased name, so that the same worker id cannot start afresh."""
    token_digest = models.CharField(max_length=64, unique=True, null=True, blank=True)

    stage = models.CharField(max_length=10, choices=Stage, default=Stage.NEW)
    consented_at = models.DateTimeField(null=True, blank=True)
    onboarding_attempts = models.JSONField(default=list, blank=True)
    """The answers of each attempt at the test."""
    finished_at = models.DateTimeField(null=True, blank=True)

    excluded = models.BooleanField(default=False)
    exclusion_reason = models.TextField(blank=True)

    votes_cast = models.PositiveIntegerField(default=0)
    pay_kept = models.PositiveBigIntegerField(default=0)
    """What a cut in the pay for a vote would have taken from them, in ten-thousandths."""
    reward_promised = models.BooleanField(default=False)
    """They did all that was asked for Prolific's reward, even if the work ran out early."""
    milliseconds_worked = models.PositiveBigIntegerField(default=0)
    first_item_at = models.DateTimeField(null=True, blank=True)
    """Like their pay, their time is kept here, so that it outlasts a vote that is deleted."""
    checks_given = models.PositiveIntegerField(default=0)
    seen_turn = models.BigIntegerField(default=0)
    seen_rank = models.BigIntegerField(default=0)
    """How far along the queue they have looked, so that a long history is not scanned again."""
    last_seen_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(name="one_annotator_for_a_name", fields=["study", "name"]),
            models.UniqueConstraint(name="one_annotator_for_a_user", fields=["study", "user"]),
        )

    def __str__(self) -> str:
        return self.name

    @property
    def pseudonym(self) -> str:
        """A stable name that says nothing about them, and differs between studies."""
        key = self.study.secret.encode()
        return "a-" + hashlib.blake2b(b"%d" % self.pk, key=key, digest_size=5).hexdigest()

    @property
    def public_name(self) -> str:
        """For data that leaves the site: a pseudonym, unless the name came in the user's file."""
        return self.name if self.origin in Annotator.FROM_A_FILE else self.pseudonym

    @property
    def kept(self) -> Decimal:
        return Decimal(self.pay_kept).scaleb(-4)

    @property
    def earned(self) -> Decimal:
        """Every vote is paid for: surplus, excluded and pilot ones too."""
        return rounded(self.votes_cast * self.study.pay_per_vote + self.kept)
