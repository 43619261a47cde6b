"""Asking people which of two sets of topic labels is right, as in the paper's Table 6."""

import random

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study
from annotation.models import Study
from models_app.models import Run
from models_app.topics.site import runs
from models_app.topics.site.references import read_labels, references_of, run_labels
from models_app.topics.turns import CONTEXT_TURNS

MOST_ITEMS = 2_000


def compare_labels(
    run: Run, rival: str, slug: str, size: int, only_differing: bool, user: User | None = None
) -> Study:
    """A draft `compare` study of a random sample. `rival` is the key of the other labels."""
    study, taxonomy = run.study, runs.taxonomy_of(run)
    other = references_of(run, rival).reference
    assert other is not None
    ours, theirs = run_labels(run), read_labels(study, other, taxonomy)
    shared = sorted(
        item
        for item in ours.keys() & theirs.keys()
        if not (only_differing and ours[item]["topic"] == theirs[item]["topic"])
    )
    if not shared:
        raise InputError(f"There is no item that the two label{' differently' * only_differing}.")
    sample = random.Random(study.seed).sample(shared, min(size, len(shared)))
    items = []
    for item in study.items.in_bulk(sample).values():
        turn = runs.turn_of(study, item.data)
        data = {
            "context": [*turn.context[-CONTEXT_TURNS:], turn.text],
            "a": taxonomy.label(ours[item.pk]["topic"]),
            "b": taxonomy.label(theirs[item.pk]["topic"]),
            "bot_a": runs.title_of(run),
            "bot_b": other.title,
        }
        items.append(NewItem(item.key, data, cluster=item.cluster))
    with transaction.atomic():
        comparison = create_study(
            slug,
            "compare",
            user,
            name=f"Topic labels of {study.name}"[:200],
            description=f"{len(items):,} items drawn at random from the {len(shared):,} that both "
            f"label{' differently' * only_differing}.",
            config={"question": "Which topic fits the last turn?"},
        )
        add_items(comparison, items)
    return comparison
