from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("annotation", "0014_second_offers_and_contact"),)

    operations = (
        migrations.AlterField(
            model_name="importstep",
            name="kind",
            field=models.CharField(
                choices=[
                    ("items", "Items"),
                    ("votes", "Votes"),
                    ("simulated", "Simulated"),
                    ("updates", "Updates"),
                    ("decisions", "Decisions"),
                    ("judge", "Judge"),
                    ("verdicts", "Verdicts"),
                ],
                max_length=10,
            ),
        ),
    )
