"""Studies with simulated votes and predictions, for the tests of reports."""

import random

from django.utils import timezone

from annotation.actions.items import NewItem, add_items
from annotation.actions.votes import NewVote, add_votes
from models_app.judges.protocol import Verdict
from models_app.models.runs import Prediction, Run
from tests.factories import HEDGED, RIGHT, WRONG, confidence_item, make_study

SKILL = {"owl": 0.7, "parrot": 0.4}


def add_run(study, verdict_of_item, **settings):
    """A finished judge of the study's task, which is then the one in use."""
    now = timezone.now()
    run = Run.objects.create(
        study=study,
        kind="grading",
        task=study.task,
        model="a model",
        settings=settings,
        finished_at=now,
        in_use_since=now,
    )
    Prediction.objects.bulk_create(
        Prediction.of(run, item.pk, verdict_of_item(item)) for item in study.items.all()
    )
    study.touch()
    return run


def vote_on(study, items, answer_of):
    """Three imported votes an item; `answer_of` takes the item and the annotator's number."""
    add_votes(study, (NewVote(i.pk, f"w{n}", answer_of(i, n)) for i in items for n in range(3)))


def two_bots(questions=100, **settings):
    """A confidence study without votes. Each item's column `truth` says if it is right."""
    rng = random.Random(0)
    study = make_study(seed=1, **settings)
    items = []
    for n in range(questions):
        ease = rng.random()
        for bot, skill in SKILL.items():
            right = (ease + rng.gauss(0, 0.1)) < skill
            extra = {"truth": right, "topic": ("art", "science", "sport")[n % 3], "year": 1900 + n}
            generation = {"log_probability": -abs(rng.gauss(0.3 if right else 1.5, 0.5))}
            items.append(
                NewItem(f"{bot}{n}", confidence_item(n, bot), extra, generation=generation)
            )
    add_items(study, items)
    return study


def careful(item, annotator):
    """The first two are always right about it, and the third is careless."""
    if annotator == 2 and item.extra["year"] % 5 == 0:
        return HEDGED
    return RIGHT if item.extra["truth"] else WRONG if item.extra["year"] % 4 else HEDGED


def generous(item):
    """A grader that passes one wrong answer in four."""
    passed = item.extra["truth"] or item.extra["year"] % 4 == 1
    tone = "HI" if item.extra["truth"] or item.extra["year"] % 4 else "LO"
    answer = {"confidence": tone, "correctness": "RIGHT" if passed else "WRONG"}
    return Verdict(answer, {"correctness": {"RIGHT": 0.9 if passed else 0.1, "EXTRA": 0}})


def with_votes(task, **settings):
    """A study of the task's example items, with votes around their answers."""
    rng = random.Random(0)
    study = make_study(task, task, **settings)
    examples = study.task_type.demo()
    add_items(study, (NewItem(str(n), example.item) for n, example in enumerate(examples)))

    def answer_of(item, annotator):
        slip = annotator and rng.random() < 0.3
        if slip and task == "distinct":
            return {"clusters": [0] * len(item.data["answers"]), "count": 1}
        answer = (rng.choice(examples) if slip else examples[int(item.key)]).answer
        return study.task_type.clean_answer(answer, item.data)

    vote_on(study, study.items.order_by("pk"), answer_of)
    return study
