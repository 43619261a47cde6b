"""Release 0.1 stored an empty cell of a several-choices question as "not asked", not as "none".

The log has a line at the end of each import, which tells the files' votes apart. A file had the
column if any of its votes ticks something. One that spells "none" as [] meant its blanks.
"""

import hashlib
from bisect import bisect_left
from collections import defaultdict
from typing import Any

import orjson
from django.db import migrations


def mend_empty_cells(apps: Any, schema_editor: object) -> None:
    for study in apps.get_model("annotation", "Study").objects.filter(task="rubric"):
        for question in study.config.get("questions", ()):
            if question["kind"] == "choices" and not question.get("required"):
                _mend(apps, study, question["name"])


def _mend(apps: Any, study: Any, name: str) -> None:
    imports = study.events.filter(text__startswith="imported ").order_by("at")
    ends = list(imports.values_list("at", flat=True))
    blanks, ticks, spells_none = defaultdict(list), set[int](), set[int]()
    imported = study.votes.filter(guidelines_version=None)
    for pk, at, answer in imported.values_list("pk", "created_at", "answer").iterator():
        file = bisect_left(ends, at)
        if answer.get(name) is not None:
            (ticks if answer[name] else spells_none).add(file)
        elif name in answer:
            blanks[file].append(pk)
    ids = [pk for file in ticks - spells_none for pk in blanks[file]]
    for start in range(0, len(ids), 500):
        votes = list(study.votes.filter(pk__in=ids[start : start + 500]))
        for vote in votes:
            vote.answer[name] = []
        study.votes.bulk_update(votes, ["answer"])
    if ids:
        _keep_decisions(apps, study)
        study.data_version += 1
        study.save(update_fields=["data_version"])
        text = f"read the empty “{name}” of {len(ids):,} imported votes as “none of them”"
        study.events.create(text=text)


def _keep_decisions(apps: Any, study: Any) -> None:
    """A reviewer's decision names the answers that it rests on, which mean what they meant."""
    decisions = apps.get_model("annotation", "Adjudication").objects
    for decision in decisions.filter(item__study=study, stale=False):
        counted = study.votes.filter(item=decision.item_id, standing="counted").order_by("pk")
        answers = list(counted.values_list("answer", flat=True))
        text = orjson.dumps(answers, option=orjson.OPT_SORT_KEYS)
        basis = hashlib.blake2b(text, digest_size=16).hexdigest()
        decisions.filter(pk=decision.pk).update(basis=basis)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_return_address_on_the_link")]

    operations = [migrations.RunPython(mend_empty_cells, migrations.RunPython.noop)]
