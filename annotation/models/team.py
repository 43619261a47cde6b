"""Who may do what in a study, and who did what."""

from django.conf import settings
from django.db import models

from annotation.models.studies import Study


class Role(models.TextChoices):
    """Each role may do all that the ones after it may."""

    OWNER = "owner"
    RESEARCHER = "researcher"
    ANNOTATOR = "annotator"


class Membership(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=12, choices=Role)

    class Meta:
        constraints = (models.UniqueConstraint(name="one_role", fields=["study", "user"]),)

    def __str__(self) -> str:
        return f"{self.user} as {self.role}"


class Invite(models.Model):
    """A link that gives one person a role. Using it deletes it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="invites")
    role = models.CharField(max_length=12, choices=Role)
    note = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    made_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+"
    )
    """The one person who was shown the link. None where the log did not tell who that was."""

    def __str__(self) -> str:
        return f"Invitation as {self.role}"

    @property
    def invitee(self) -> str:
        return f"{self.note or 'someone'} as {self.role}"


class ApiToken(models.Model):
    """Lets a script act as its user. Revoking one deletes it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_on = models.DateField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class Event(models.Model):
    """One line of the log of who did what."""

    study = models.ForeignKey(Study, models.CASCADE, null=True, blank=True, related_name="events")
    actor = models.CharField(max_length=150, blank=True)
    """A user's name, kept as text to outlive the account. Empty for a command or a job."""
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.text
