"""A training run names its server by id, so that the server's address can change."""

from typing import Any

from django.db import migrations


def name_servers(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    runs, bots, servers = (
        apps.get_model("models_app", name).objects.using(database)
        for name in ("Run", "Bot", "Endpoint")
    )
    for run in runs.filter(kind__in=("calibration", "control"), settings__has_key="base_url"):
        # Where the address has changed already, the bots still know the server.
        trained_on = bots.filter(study=run.study_id, name=run.settings["name"], model=run.model)
        bot = bots.filter(trained_by=run).first() or trained_on.first()
        server = servers.filter(base_url=run.settings["base_url"]).first()
        run.settings["endpoint"] = bot.endpoint_id if bot else server and server.pk
        run.save(update_fields=["settings"])


class Migration(migrations.Migration):
    dependencies = (("models_app", "0003_verdicts_of_earlier_runs"),)
    operations = (migrations.RunPython(name_servers, migrations.RunPython.noop),)
