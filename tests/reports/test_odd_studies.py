"""Tiny, half-voted and lopsided studies still get a whole report, with no NaN in it."""

import json
import random

import pytest

from annotation.actions.items import NewItem, add_items
from annotation.actions.votes import NewVote, add_votes
from models_app.judges.protocol import Verdict
from reports import stored
from reports.downloads import FORMATS
from reports.sampling import draw_sample, plan_study
from tests.factories import make_study
from tests.reports.studies import add_run


def verdict(rng, study, examples):
    """No verdict, or some example's answer with a gap, and chances for a few options or none."""
    questions = study.task_type.questions
    answer = rng.choice(examples).answer | {rng.choice([*(q.name for q in questions), "x"]): None}
    chances = {
        q.name: {str(o.value): rng.choice([0, 0.3]) for o in q.options[: rng.choice([0, 2])]}
        for q in questions
    }
    return Verdict(answer, chances) if rng.random() < 0.8 else Verdict(None)


def odd_study(task, seed):
    rng = random.Random(seed)
    study = make_study(task=task, seed=seed, votes_per_item=rng.choice([1, 2, 3]))
    examples = rng.choices(study.task_type.onboarding(), k=[1, 2, 5, 40][seed % 4])
    bots = rng.choice([[""], ["a"], ["a", "b", ""]]) if task not in ("topic", "compare") else []
    add_items(
        study,
        (
            NewItem(
                str(n),
                dict(one.item) | ({"bot": rng.choice(bots)} if bots else {}),
                {"topic": rng.choice([None, "nan", n, [n], "007"])},
                cluster=str(n // rng.choice([1, 3])),
                generation={"log_probability": rng.choice([None, 0, -2])},
            )
            for n, one in enumerate(examples)
        ),
    )
    if rng.random() < 0.7:
        add_run(study, lambda _: verdict(rng, study, examples))
    if rng.random() < 0.5:
        draw_sample(study, max(study.items.values("cluster").distinct().count() * 2 // 3, 1))
    for item in study.items.filter(target__gt=0).order_by("pk"):
        answers = [one.answer for one in examples]
        if task == "distinct":
            answers = [examples[int(item.key)].answer, {"count": 1}]
        cast = rng.choices(answers, k=rng.choice([0, 1, 3] if seed % 2 else [3, 4]))
        clean = study.task_type.clean_answer
        add_votes(
            study, (NewVote(item.pk, f"w{n}", clean(a, item.data)) for n, a in enumerate(cast))
        )
    return study


def estimates(value):
    if isinstance(value, dict) and "value" in value:
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from estimates(inner)


@pytest.mark.django_db
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("task", ["confidence", "topic", "distinct", "compare", "rubric"])
def test_every_figure_has_an_interval_or_a_reason(task, seed):
    study = odd_study(task, seed)
    report = stored.compute(study)
    json.dumps([report.document, plan_study(study, report, 0.05)], allow_nan=False)
    found = list(estimates(report.figures))
    assert found
    for one in found:
        assert one["reason"] if one["value"] is None else one["low"] <= one["value"] <= one["high"]
        assert one["value"] is None or one["low"] < one["high"]
    assert all(kind.write(report.document, report.figures) for kind in FORMATS.values())
