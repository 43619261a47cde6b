from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("models_app", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="prediction",
            name="answer",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="prediction",
            name="chances",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="prediction",
            name="reason",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="run",
            name="in_use_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="task",
            field=models.CharField(blank=True, default="", max_length=50),
        ),
        migrations.AlterField(
            model_name="prediction",
            name="values",
            field=models.JSONField(blank=True, default=dict),
        ),
    ]
