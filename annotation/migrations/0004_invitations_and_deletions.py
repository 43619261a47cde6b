"""Fills in who made each invitation, and which studies are being deleted."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import migrations


def name_makers(apps: Any, schema_editor: object) -> None:
    """An invitation lasted a week, and the log's next line says who made it."""
    users = apps.get_model(settings.AUTH_USER_MODEL).objects
    for invite in apps.get_model("annotation", "Invite").objects.all():
        made = invite.expires_at - timedelta(days=7)
        lines = invite.study.events.filter(
            text=f"invited {invite.note or 'someone'} as {invite.role}",
            at__range=(made, made + timedelta(minutes=1)),
        )
        if line := lines.order_by("pk").first():
            invite.made_by = users.filter(username=line.actor).first()
            invite.save()


def settle_deletions(apps: Any, schema_editor: object) -> None:
    """A deletion goes on only if nobody has stopped it or restored its study."""
    studies = apps.get_model("annotation", "Study").objects
    jobs = apps.get_model("jobs", "Job").objects.filter(kind="delete-study")
    for job in jobs.exclude(status="done"):
        study = studies.filter(pk=job.params["study"]).first()
        if study is None:
            continue
        if job.status in ("queued", "running") and study.archived_at:
            study.slug, study.status, study.deleted_at = f"~{study.pk}", "closed", job.created_at
            study.save()
            study.annotators.update(token_digest=None)
            for ways_in in (study.entrances, study.invites, study.memberships):
                ways_in.all().delete()
        elif job.attempts:
            text = "found a deletion that had stopped half-way: some items and votes may be gone"
            study.events.create(text=text)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0003_unfinished_steps"), ("jobs", "0001_initial")]

    operations = [
        migrations.RunPython(name_makers, migrations.RunPython.noop),
        migrations.RunPython(settle_deletions, migrations.RunPython.noop),
    ]
