"""Audits, kept so that one can be read again or sent to people without asking the bot again."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from annotation.models import Study
from reports.audit.gate import Condition
from reports.audit.plan import BUILT_IN, short_name
from reports.audit.verdict import finding


class Audit(models.Model):
    plan = models.JSONField()
    questions = models.CharField(max_length=300)
    """Where they came from, in words."""
    facts = models.JSONField()
    evidence = models.JSONField(default=dict)
    figures = models.JSONField(default=dict)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")
    study = models.ForeignKey(Study, models.SET_NULL, null=True, blank=True, related_name="+")
    """Where people check a sample of it."""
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
    def finding(self) -> str:
        kind = "general-knowledge question" if self.questions == BUILT_IN else "question"
        return finding(self.name, self.figures, kind) if self.finished_at else ""

    def as_json(self, conditions: Sequence[Condition] = ()) -> dict[str, Any]:
        """The figures first, then the answers behind them."""
        return {
            "id": self.pk,
            "finding": self.finding,
            **self.figures,
            "checks": [condition.check(self.figures) for condition in conditions],
            "plan": self.plan,
            "questions": self.questions,
            "finished_at": self.finished_at and self.finished_at.isoformat(),
            **self.evidence,
        }
