from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("models_app", "0006_how_bots_are_asked"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="endpoint",
            name="a_key_has_one_endpoint",
        ),
        migrations.AddField(
            model_name="endpoint",
            name="call",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="timeout",
            field=models.FloatField(default=300, verbose_name="seconds that a reply may take"),
        ),
        migrations.AlterField(
            model_name="endpoint",
            name="base_url",
            field=models.CharField(
                help_text="Such as https://api.openai.com/v1",
                max_length=400,
                verbose_name="address",
            ),
        ),
        migrations.AddConstraint(
            model_name="endpoint",
            constraint=models.UniqueConstraint(
                condition=models.Q(("call__isnull", True)),
                fields=("base_url",),
                name="an_address_has_one_server",
            ),
        ),
        migrations.AddConstraint(
            model_name="endpoint",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    models.Q(("key_variable", ""), _negated=True), ("call__isnull", True)
                ),
                fields=("key_variable",),
                name="a_key_has_one_endpoint",
                violation_error_message="That variable holds the key of another server.",
            ),
        ),
    ]
