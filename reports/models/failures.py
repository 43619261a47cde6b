"""What a model made of a study's comments and reasons."""

from django.db import models

from annotation.models import Study


class Grouping(models.Model):
    """It knows a text by its digest alone, so a comment that is erased leaves no words here."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="+")
    kinds = models.JSONField(default=dict)
    """Under `people` and `judge`, a list of `{"texts": digests, "name": [start, end] or null}`."""
    problem = models.TextField(blank=True)
    """Why the model could not be loaded last time."""

    def __str__(self) -> str:
        return f"Kinds of failure in study {self.study_id}"
