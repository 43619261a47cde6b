from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_accounts")]

    operations = [
        migrations.AddField(
            model_name="study",
            name="listed",
            field=models.BooleanField(default=True, editable=False),
        ),
    ]
