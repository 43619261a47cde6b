"""What a model did for a study: the run, and its prediction for each item."""

from django.conf import settings as django_settings
from django.db import models

from annotation.models import Item, Study
from models_app.judges.protocol import Verdict


class RunQuerySet(models.QuerySet["Run"]):
    def finished(self, study: Study, kind: str) -> "RunQuerySet":
        """Newest first."""
        return self.filter(study=study, kind=kind, finished_at__isnull=False).order_by("-pk")

    def judges(self, study: Study, task: str | None = None) -> "RunQuerySet":
        """The finished judges of a task, by default the study's own. The one in use is first."""
        finished = self.filter(study=study, task=task or study.task, in_use_since__isnull=False)
        return finished.order_by("-in_use_since", "-pk")

    def in_use(self, study: Study, task: str | None = None) -> "Run | None":
        """The judge that reports use: the last to finish or to be chosen."""
        return self.judges(study, task).first()


class Run(models.Model):
    """Records how a result was made, so that it can be made again."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    kind = models.CharField(max_length=30)
    """`generation`, `grading`, `topics`, `distinct`, or a kind of training."""
    task = models.CharField(max_length=50, blank=True, default="")
    """The task whose questions it answers. Empty for a run that is no judge."""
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
    in_use_since = models.DateTimeField(null=True, blank=True)
    """Set when a judge finishes, and again when somebody chooses it."""

    objects = RunQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.kind} by {self.model}"


class Prediction(models.Model):
    """A judge's `Verdict` on an item."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="predictions", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="predictions")
    answer = models.JSONField(null=True, blank=True)
    chances = models.JSONField(default=dict, blank=True)
    reason = models.TextField(blank=True, default="")
    values = models.JSONField(default=dict, blank=True)
    """The verdict's details."""

    class Meta:
        constraints = (models.UniqueConstraint(name="one_prediction", fields=["run", "item"]),)

    def __str__(self) -> str:
        return f"Prediction for item {self.item_id}"

    @classmethod
    def of(cls, run: Run, item_id: int, verdict: Verdict) -> "Prediction":
        return cls(
            run=run,
            item_id=item_id,
            answer=verdict.answer,
            chances=verdict.chances,
            reason=verdict.reason,
            values=verdict.details,
        )

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.answer, self.chances, self.reason, self.values)
