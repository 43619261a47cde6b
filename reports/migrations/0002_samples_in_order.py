from typing import Any

from django.db import migrations
from django.db.models import Max

OWN_BITS = 2**22 - 1


def line_up_clusters(apps: Any, schema_editor: Any) -> None:
    """Makes each stored sample a start of its study's order, as drawing one now does."""
    samples = apps.get_model("annotation", "Sample").objects.filter(method="random")
    for study, last in samples.values_list("study").annotate(Max("last_item_id")):
        schema_editor.connection.cursor().execute(
            """UPDATE annotation_item SET rank = lined.place + (rank & %s)
               FROM (SELECT id,
                            FIRST_VALUE(rank) OVER (PARTITION BY cluster ORDER BY id) & %s AS place
                     FROM annotation_item
                     WHERE study_id = %s AND kind IN ('item', 'set_aside') AND id <= %s) lined
               WHERE lined.id = annotation_item.id""",
            [OWN_BITS, ~OWN_BITS, study, last],
        )
    # Their intervals took any finished items for a random sample.
    apps.get_model("reports", "Report").objects.filter(snapshot=False).update(fingerprint="")


class Migration(migrations.Migration):
    dependencies = [("reports", "0001_initial"), ("annotation", "0002_set_aside")]

    operations = [
        migrations.RemoveConstraint(model_name="report", name="one_live_report"),
        migrations.RunPython(line_up_clusters, migrations.RunPython.noop),
    ]
