"""Computed reports."""

from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

import orjson
from django.conf import settings
from django.db import models
from django.urls import reverse

from annotation.models import Study


class Report(models.Model):
    """A study's report as it was computed. It never changes, and a snapshot is kept for good."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="reports")
    by = models.TextField(blank=True)
    """The column that was asked for, to break the figures down by."""
    options = models.TextField(blank=True)
    """What else was asked for, as a query: a period, or two bots to compare."""
    fingerprint = models.CharField(max_length=100)
    computed_at = models.DateTimeField()
    figures_json = models.TextField()
    """Text, since PostgreSQL's JSON would lose the order of a ranking's or a column's keys."""
    document = models.JSONField()
    selections = models.JSONField()
    """The items behind each bar and cell: `{key: [title, packed ids]}`."""

    snapshot = models.BooleanField(default=False)
    name = models.CharField(max_length=200, blank=True)
    kept_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    def __str__(self) -> str:
        return self.name or f"Report of {self.computed_at:%Y-%m-%d %H:%M}"

    def get_absolute_url(self) -> str:
        if self.snapshot:
            return reverse("report-snapshot", args=[self.study.slug, self.pk])
        query = dict(parse_qsl(self.options)) | ({"by": self.by} if self.by else {})
        return reverse("report", args=[self.study.slug], query=query)

    @property
    def file_name(self) -> str:
        return f"{self.study.slug}-report-{self.computed_at:%Y-%m-%d}"

    @cached_property
    def figures(self) -> dict[str, Any]:
        return dict(orjson.loads(self.figures_json))
