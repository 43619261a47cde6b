"""What a model did for a study: the run, and its prediction for each item."""

from django.conf import settings as django_settings
from django.db import models

from annotation.models import Item, Study


class RunQuerySet(models.QuerySet["Run"]):
    def finished(self, study: Study, kind: str) -> "RunQuerySet":
        """Newest first. Reports use the first."""
        return self.filter(study=study, kind=kind, finished_at__isnull=False).order_by("-pk")


class Run(models.Model):
    """Records how a result was made, so that it can be made again."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    kind = models.CharField(max_length=30)
    """`generation`, `grading`, `topics`, `distinct`, or a kind of training."""
    model = models.CharField(max_length=500)
    revision = models.CharField(max_length=100, blank=True)
    settings = models.JSONField(default=dict, blank=True)
    """The method, prompt, seed and all else that the result depends on."""
    results = models.JSONField(default=dict, blank=True)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")
    user = models.ForeignKey(
        django_settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = RunQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.kind} by {self.model}"


class Prediction(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="predictions", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="predictions")
    values = models.JSONField()
    """Under the keys that the same model prints on a file, such as `p_correct`."""

    class Meta:
        constraints = (models.UniqueConstraint(name="one_prediction", fields=["run", "item"]),)

    def __str__(self) -> str:
        return f"Prediction for item {self.item_id}"
