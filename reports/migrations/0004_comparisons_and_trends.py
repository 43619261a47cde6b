from typing import Any

from django.db import migrations, models


def outdate(apps: Any, schema_editor: Any) -> None:
    """Live reports lack the figures that pages now read, so they are computed again."""
    apps.get_model("reports", "Report").objects.filter(snapshot=False).update(fingerprint="")


class Migration(migrations.Migration):
    dependencies = [("reports", "0003_audits_as_studies")]

    operations = [
        migrations.AddField(
            model_name="report",
            name="options",
            field=models.TextField(blank=True),
        ),
        migrations.RunPython(outdate, migrations.RunPython.noop),
    ]
