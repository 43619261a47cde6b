"""Makes the backup that test_stored_backup.py opens, and notes what it holds.

    python -m tests.sayso.make_stored_backup NAME

Add one for each release that changes a table. Never remake one that a release could have written.
"""

import json
import os
import sys
from pathlib import Path

FOLDER = Path(__file__).parent / "stored_backups"
TABLES = ("items", "votes", "labels")


def exported(study):
    from annotation.transfer.exports import export

    lines = {table: b"".join(export(study, table, "jsonl")).splitlines() for table in TABLES}
    return {table: [json.loads(line) for line in lines[table]] for table in TABLES}


def fill():
    """Returns the token of an annotator who is part-way through a batch."""
    from django.core.files.base import ContentFile
    from django.core.files.storage import default_storage

    from annotation.actions.annotators import set_excluded
    from benchmarks.mock_openai import MockOpenAI
    from models_app.site.bots.actions import add_bot, generate_here
    from models_app.site.bots.endpoints import endpoint_from_command
    from reports import sampling, stored
    from tests import factories as make

    study = make.make_study("judged", items=12, simulated=True, pay_per_vote="0.0125")
    owner = make.make_user(study=study)
    make.api_client(owner)
    study.items.filter(key="i0").update(extra={"code": "007", "long": 10**20 + 1, "text": "é\t🦜"})
    make.give_votes(study, "i0", make.RIGHT, make.RIGHT, make.WRONG)
    make.give_votes(study, "i1", make.RIGHT, make.HEDGED, make.OFF_TOPIC)
    careless, careful = make.Voter(study), make.Voter(study)
    careless.vote_on_all(make.WRONG)
    set_excluded(careless.annotator, True, "Too quick", owner)
    corrected, skipped, *_ = careful.ids()
    careful.vote(corrected, make.WRONG, revision=1, seconds=2.5)
    careful.vote(corrected, make.RIGHT, revision=2)
    careful.put(skipped, "skip")
    stored.keep_snapshot(stored.compute(study), "First look", owner)
    default_storage.save(f"studies/{study.pk}/notes.txt", ContentFile(b"A stored file."))

    questions = [{"question": f"What follows {n}?", "gold_answers": [str(n + 1)]} for n in range(4)]
    study = make.make_study("generated", items=questions, status="draft")
    with MockOpenAI() as server:
        endpoint = endpoint_from_command(base_url=server.url)
        generate_here(add_bot(study, "openai:mock", endpoint=endpoint))
    sampling.draw_sample(study, 2, owner)
    return careful.annotator.token


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    from sayso import startup

    startup.start_django()
    startup.prepare_database()
    from django.test.utils import setup_test_environment

    from annotation.models import Study
    from sayso.backup.writing import back_up

    setup_test_environment()
    noted = {"annotator": fill(), "studies": {s.slug: exported(s) for s in Study.objects.all()}}
    FOLDER.mkdir(exist_ok=True)
    back_up(FOLDER / f"{sys.argv[1]}.zip")
    (FOLDER / f"{sys.argv[1]}.json").write_text(json.dumps(noted, indent=1) + "\n")
