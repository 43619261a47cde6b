"""Made the data folder that test_stored_runs.py opens. It ran in a checkout of release 0.1:

    SAYSO_HOME=EMPTY_FOLDER PYTHONPATH=. python PATH/TO/make_stored_folder.py

To the backup's runs it adds a calibration, a controlled bot, and jobs that no worker has taken.
"""

import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

FOLDER = Path(__file__).parent / "stored_backups"


def fill(api):
    from models_app.site.bots.actions import add_bot

    from models_app.embeddings import SMALL_ENCODER
    from tests import toy_world
    from tests.factories import make_study
    from tests.sayso.make_stored_backup import send

    rows = [{"question": asked, "gold_answers": [town]} for asked, town in toy_world.facts(120)]
    asking = {"style": "chat", "system": toy_world.ASKING.system, "max_tokens": 4}
    bot = add_bot(make_study("trained", items=rows), toy_world.toy_bot(), name="toy", **asking)
    send(api, "trained/trainings", kind="calibration", bot=bot.pk)
    send(api, "trained/trainings", kind="control", bot=bot.pk, steps=3)

    rows = [{"questions": ["Where is home?"], "answers": ["Oslo.", "Lima."]}]
    make_study("late-sets", task="distinct", items=rows)
    make_study("late-turns", task="topic", items=[{"text": "My beagle loves long walks."}])
    for path, body in {
        "late-sets/consistency": {},
        "late-turns/topics": {"model": SMALL_ENCODER},
    }.items():
        assert api.post(f"/api/v1/studies/{path}", body).status_code == 202


if __name__ == "__main__":
    from sayso import startup

    startup.start_django()
    startup.prepare_database()
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test.utils import setup_test_environment

    from sayso.backup.reading import restore
    from tests.factories import api_client

    setup_test_environment()
    restore(FOLDER / "0.1-runs.zip")
    fill(client := api_client(User.objects.get()))
    path = "studies/trained/trainings"
    noted = {path: client.get(f"/api/v1/{path}").json()}
    (FOLDER / "0.1-folder.json").write_text(json.dumps(noted) + "\n")
    connection.close()
    home = settings.SAYSO_HOME
    with ZipFile(FOLDER / "0.1-folder.zip", "w", ZIP_DEFLATED) as archive:
        for file in sorted([*home.glob("*.sqlite3*"), *home.glob("files/**/*.*")]):
            archive.write(file, file.relative_to(home))
