from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("models_app", "0005_one_job_for_judges")]

    operations = [
        # Every bot so far was asked for brief answers, and must go on being asked so.
        migrations.AddField("bot", "brief", models.BooleanField(default=True)),
        migrations.AlterField("bot", "brief", models.BooleanField(default=False)),
        migrations.AddField(
            "bot", "template", models.TextField(blank=True, default="", max_length=20000)
        ),
        migrations.AddField("bot", "examples", models.JSONField(blank=True, default=list)),
        migrations.AddField("bot", "with_sources", models.BooleanField(default=False)),
    ]
