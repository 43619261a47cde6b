"""Rubric studies of releases and of weeks, with a simulated judge and simulated people."""

import random
from datetime import date, timedelta

from annotation.actions.items import NewItem, add_items
from annotation.actions.votes import NewVote, add_votes
from models_app.judges.protocol import Verdict
from models_app.models.runs import Prediction
from reports.sampling import draw_sample
from tests.factories import make_study
from tests.reports.studies import add_run

RUBRIC = {"questions": [{"name": "solved", "kind": "yes_no", "better": "yes"}]}


def answer(key, bot, question, solved, passed, **columns):
    """`solved` is what people will say, and `passed` what the judge will."""
    data = {"question": f"Question {question}?", "answer": f"{bot} on {question}.", "bot": bot}
    return NewItem(key, data, {"truth": solved, "passed": passed, **columns})


def study_of(items, config=RUBRIC, seed=1):
    study = make_study("s", "rubric", config=config, seed=seed, votes_per_item=1)
    add_items(study, items)
    add_run(study, lambda item: Verdict({"solved": item.extra["passed"]}))
    return study


def judge_sample(study, questions=None):
    """People judge a sample of so many questions, or else whatever they are asked about."""
    if questions:
        draw_sample(study, questions)
    asked = study.items.filter(target__gt=0, counted=0)
    add_votes(study, [NewVote(one.pk, "w", {"solved": one.extra["truth"]}) for one in asked])


def judge_newcomers(study):
    """The judge in use goes through the items that came since it ran."""
    run = study.runs.get()
    Prediction.objects.bulk_create(
        Prediction.of(run, item.pk, Verdict({"solved": item.extra["passed"]}))
        for item in study.items.filter(predictions=None)
    )
    study.touch()


def two_releases(new, old, questions=400, favoured=0.0, seed=1, **given):
    """Each solves this share. The judge also passes a `favoured` share of new's failures."""
    rng, items = random.Random(seed), []
    for n in range(questions):
        hardness = rng.random()
        for bot, skill in (("old", old), ("new", new)):
            solved = (hardness if rng.random() < 0.8 else rng.random()) < skill
            passed = solved or (bot == "new" and rng.random() < favoured)
            items.append(answer(f"{bot}{n}", bot, n, solved, passed, area="ab"[n % 2]))
    return study_of(items, seed=seed, **given)


def weeks(skill, lenience, count=8, each=60):
    """Both arguments take the week's number. A lenient judge passes that share of failures."""
    rng, items = random.Random(1), []
    for n in range(count * each):
        week = n // each
        day = date(2026, 1, 5) + timedelta(weeks=week, days=n % 7)
        solved = rng.random() < skill(week)
        passed = solved or rng.random() < lenience(week)
        items.append(answer(str(n), "bot", n, solved, passed, time=f"{day}T09:30:00.123Z"))
    return study_of(items)
