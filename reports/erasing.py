"""Stored reports quote comments, so they go when an annotator is erased. Snapshots stay."""

from typing import Any

from django.dispatch import receiver

from annotation.crowd.withdrawal.actions import erased
from annotation.models import Study


@receiver(erased)
def forget_reports(study: Study, **_: Any) -> None:
    study.reports.filter(snapshot=False).only("pk").delete()
