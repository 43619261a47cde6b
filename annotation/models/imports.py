"""What an unfinished import has written so far."""

from django.db import models

from annotation.models.studies import Study


class ImportStep(models.Model):
    """Rows that an import committed and may yet take back. It commits with them, and goes when
    the import ends.
    """

    class Kind(models.TextChoices):
        ITEMS = "items"
        VOTES = "votes"
        SIMULATED = "simulated"
        """It marked the study as simulated."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="import_steps")
    author = models.CharField(max_length=40)
    """Names the import. The attempts of one job share it."""
    kind = models.CharField(max_length=10, choices=Kind)
    size = models.PositiveIntegerField(default=0)
    ids = models.JSONField(default=list)
    """The rows that it added, less those that another import has come to rely on."""
    first_id = models.BigIntegerField(default=0)
    last_id = models.BigIntegerField(default=0)
    raised = models.JSONField(default=list)
    """`[item, before, after]` for each target that was raised to hold these votes."""

    def __str__(self) -> str:
        return f"{self.size} {self.kind} of {self.author}"
