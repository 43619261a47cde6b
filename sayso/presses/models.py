"""What the site remembers of the forms that were sent to it."""

from django.db import models


class Press(models.Model):
    """One press of a form's button."""

    digest = models.CharField(max_length=64, primary_key=True)
    # The study whose edits wait for this one. Empty again once it has its reply.
    turn = models.TextField(null=True, unique=True)  # noqa: DJ001
    # Encrypted with a key that only the sender's browser can supply. Empty while under way.
    reply = models.BinaryField(null=True)
    made_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.digest
