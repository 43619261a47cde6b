"""Audits: a study of a bot's answers, with the plan that made it and the verdict that it led to."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from analysis.words import counted
from annotation.models import Study
from reports.audit.names import BUILT_IN, short_name
from reports.audit.verdict import finding


class Audit(models.Model):
    plan = models.JSONField()
    questions = models.CharField(max_length=300)
    """Where they came from, in words."""
    record = models.JSONField(default=dict)
    """The `bot` as it ran, the `graders`' revision, and the questions left `unanswered`."""
    figures = models.JSONField(default=dict)
    """The models', as they were when it ended."""
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")
    study = models.ForeignKey(Study, models.SET_NULL, null=True, blank=True, related_name="+")
    probe_study = models.ForeignKey(Study, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Audit of {self.name}"

    def get_absolute_url(self) -> str:
        return reverse("audit-report", args=[self.pk])

    @property
    def name(self) -> str:
        return short_name(self.plan["bot"])

    @property
    def live_study(self) -> Study | None:
        return self.study if self.study and not self.study.deleted_at else None

    @property
    def studies(self) -> list[Study]:
        return [one for one in (self.study, self.probe_study) if one and not one.deleted_at]

    @property
    def finding(self) -> str:
        if not self.finished_at:
            return ""
        kind = "general-knowledge question" if self.questions == BUILT_IN else "question"
        return finding(self.name, self.figures, counted(self.figures["accuracy"]["n"], kind))
